package io.taskprof.jobs.accuracy;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.Selector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** The methods that one thread calls, each a few milliseconds long. Tests refer to them by name. */
final class WorkloadMethods {
  private static final byte[] TEXT = new byte[1 << 17];
  private static final Pattern WORDS = Pattern.compile("([a-f]+)g([h-p]{2,})");

  static {
    Random random = new Random(1);
    for (int i = 0; i < TEXT.length; i++) {
      TEXT[i] = (byte) ('a' + random.nextInt(16));
    }
  }

  long sink;

  /** Volatile, so that the JIT cannot turn a loop over it into a counted loop. */
  private volatile int remainingCount;

  private final File file = File.createTempFile("workload", ".bin");
  private final Socket slowPeer;
  private final Pipe requests = Pipe.open();
  private final Pipe replies = Pipe.open();
  private final DatagramChannel datagrams = DatagramChannel.open();
  private final Selector selector = Selector.open();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(4096);
  private final byte[] compressed = new byte[1 << 18];
  private final byte[] copy = new byte[TEXT.length];
  private final PageFaultGenerator pageFaultGenerator = new PageFaultGenerator();

  WorkloadMethods() throws Exception {
    file.deleteOnExit();
    Files.write(file.toPath(), TEXT);
    compress();
    datagrams.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    datagrams.connect(datagrams.getLocalAddress());
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      slowPeer = new Socket(InetAddress.getLoopbackAddress(), server.getLocalPort());
      slowPeer.setTcpNoDelay(true);
      Socket peer = server.accept();
      KnownProfileWorkload.startDaemon(
          "slow-socket",
          () -> {
            while (peer.getInputStream().read() >= 0) {
              Thread.sleep(10);
              peer.getOutputStream().write(1);
            }
          });
    }
    KnownProfileWorkload.startDaemon(
        "slow-pipe",
        () -> {
          while (requests.source().read(ByteBuffer.allocate(1)) >= 0) {
            Thread.sleep(6);
            replies.sink().write(ByteBuffer.allocate(1));
          }
        });
  }

  /** User CPU in Java code. */
  void parseText() {
    for (int i = 0; i < 12_000; i++) {
      sink += (long) Double.parseDouble(("k" + i + "," + i * 0.37 + ",x").split(",", -1)[1]);
    }
  }

  /** Mostly system CPU, in very short native calls. */
  void readSingleBytes() throws IOException {
    try (FileInputStream in = new FileInputStream(file)) {
      for (int i = 0; i < 12_000; i++) {
        sink += in.read();
      }
    }
  }

  /** User CPU in native code. */
  void compress() {
    Deflater deflater = new Deflater();
    deflater.setInput(TEXT);
    deflater.finish();
    while (!deflater.finished()) {
      sink += deflater.deflate(compressed);
    }
    deflater.end();
  }

  /** Blocked in native code: almost no CPU. */
  void waitForSocket() throws IOException {
    slowPeer.getOutputStream().write(1);
    sink += slowPeer.getInputStream().read();
  }

  /** System CPU (page faults) while the thread is in Java code. */
  void touchPages() {
    pageFaultGenerator.touchNewPages();
  }

  /** Socket calls that never block. */
  void exchangeDatagrams() throws IOException {
    for (int i = 0; i < 1_200; i++) {
      ((Buffer) buffer).clear();
      datagrams.write(buffer);
      ((Buffer) buffer).clear();
      sink += datagrams.read(buffer);
    }
  }

  /** Uses CPU in the native method in which the idle threads block. */
  void pollSelector() throws IOException {
    for (int i = 0; i < 8_000; i++) {
      sink += selector.selectNow();
    }
  }

  /** Blocked in the same native method as {@link #exchangeDatagrams} on some JDKs. */
  void waitForPipe() throws IOException {
    requests.sink().write(ByteBuffer.allocate(1));
    sink += replies.source().read(ByteBuffer.allocate(1));
  }

  void writeBlocks() throws IOException {
    try (FileChannel out = FileChannel.open(file.toPath(), StandardOpenOption.WRITE)) {
      for (int i = 0; i < 3_000; i++) {
        ((Buffer) buffer).clear();
        sink += out.write(buffer, (i % 32) * 4096L);
      }
    }
  }

  void sortNumbers() {
    int[] numbers = new Random(sink).ints(50_000).toArray();
    Arrays.sort(numbers);
    sink += numbers[0];
  }

  void matchPatterns() {
    Matcher matcher = WORDS.matcher(new String(TEXT, StandardCharsets.ISO_8859_1));
    while (matcher.find()) {
      sink += matcher.group(2).length();
    }
  }

  void countKeys() {
    Map<String, BigDecimal> sums = new TreeMap<>();
    for (int i = 0; i < 15_000; i++) {
      sums.merge(Integer.toHexString(i * 7919 % 4001), BigDecimal.valueOf(i, 2), BigDecimal::add);
    }
    sink += sums.size();
  }

  void statFiles() {
    for (int i = 0; i < 3_000; i++) {
      sink += file.length();
    }
  }

  void decompress() throws DataFormatException {
    byte[] out = new byte[TEXT.length];
    for (int i = 0; i < 4; i++) {
      Inflater inflater = new Inflater();
      inflater.setInput(compressed);
      sink += inflater.inflate(out);
      inflater.end();
    }
  }

  /**
   * This and the next five spend their time in JVM stubs and runtime calls. Like a loop over an
   * iterator, their loops have a safepoint poll in each iteration.
   */
  void computeDigests() throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    for (remainingCount = 20; hasNextRecord(); ) {
      sink += digest.digest(TEXT)[0];
    }
  }

  void computeChecksums() {
    CRC32 checksum = new CRC32();
    for (remainingCount = 300; hasNextRecord(); ) {
      checksum.update(TEXT, 0, TEXT.length);
    }
    sink += checksum.getValue();
  }

  void copyArrays() {
    for (remainingCount = 1_000; hasNextRecord(); ) {
      System.arraycopy(TEXT, 1, copy, 0, TEXT.length - 1);
    }
  }

  void computePowers() {
    double value = 2;
    for (remainingCount = 60_000; hasNextRecord(); ) {
      value = Math.pow(value, 0.37) + Math.log(value + 2);
    }
    sink += (long) value;
  }

  void throwExceptions() {
    for (remainingCount = 1_500; hasNextRecord(); ) {
      try {
        sink += Integer.parseInt("n/a");
      } catch (NumberFormatException e) {
        sink++;
      }
    }
  }

  void readClock() {
    for (remainingCount = 100_000; hasNextRecord(); ) {
      sink += System.nanoTime();
    }
  }

  /** This and the next two call stubs in counted loops, which may have no safepoint poll. */
  void checksumInCountedLoop() {
    CRC32 checksum = new CRC32();
    for (int i = 0; i < 300; i++) {
      checksum.update(TEXT, 0, TEXT.length);
    }
    sink += checksum.getValue();
  }

  void copyInCountedLoop() {
    for (int i = 0; i < 1_000; i++) {
      System.arraycopy(TEXT, i, copy, 0, TEXT.length - i);
      sink += copy[i];
    }
  }

  void computePowersInCountedLoop() {
    double sum = 0;
    for (int i = 1; i < 60_000; i++) {
      sum += Math.pow(i, 0.37) + Math.log(i);
    }
    sink += (long) sum;
  }

  void sleepBriefly() throws InterruptedException {
    Thread.sleep(3);
  }

  private boolean hasNextRecord() {
    int count = remainingCount;
    remainingCount = count - 1;
    return count > 0;
  }
}
