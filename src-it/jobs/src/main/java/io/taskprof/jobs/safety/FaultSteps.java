package io.taskprof.jobs.safety;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.Configuration;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/** The steps of a {@link Script} that inject faults into the agent's environment. */
final class FaultSteps {
  private static final List<byte[]> RETAINED = new ArrayList<>();

  private FaultSteps() {}

  @SuppressWarnings("removal") // Tasks on older JDKs do install security managers.
  static void runStep(String step, Iterator<String> arguments) throws Exception {
    switch (step) {
      case "fill-disk":
        fillFileSystem(new File(arguments.next()));
        break;
      case "delete":
        Files.delete(Paths.get(arguments.next()));
        break;
      case "move":
        String source = arguments.next();
        Files.move(Paths.get(source), Paths.get(arguments.next()));
        break;
      case "read":
        Script.sink = readSlowPipe(arguments.next());
        break;
      case "read-continuously":
        startSlowReaders(arguments.next());
        break;
      case "retain-mb":
        retainBytes(Long.parseLong(arguments.next()) << 20);
        break;
      case "exhaust-heap":
        exhaustHeap(Long.parseLong(arguments.next()));
        break;
      case "interrupt-all":
        interruptAll();
        break;
      case "install-security-manager":
        System.setSecurityManager(new SecurityManager());
        break;
      case "stop-recordings":
        ApplicationRecording.stopAll();
        break;
      case "record":
        ApplicationRecording.start(arguments.next());
        break;
      case "record-briefly":
        ApplicationRecording.recordBriefly(arguments.next());
        break;
      default:
        throw new IllegalArgumentException("unknown step: " + step);
    }
  }

  /** Writes {@code file} until its file system is full. Throws if that takes over 125 MB. */
  private static void fillFileSystem(File file) throws IOException {
    try (OutputStream out = new FileOutputStream(file)) {
      for (int page = 0; page < 32_000; page++) {
        try {
          out.write(new byte[4096]);
        } catch (IOException expected) {
          return;
        }
      }
    }
    throw new IllegalStateException(file + " is not on a small file system");
  }

  /** Reads a named pipe that gets one byte every 200 ms, so that JFR records each read. */
  private static int readSlowPipe(String pipe) throws IOException, InterruptedException {
    new ProcessBuilder("mkfifo", pipe).start().waitFor();
    new ProcessBuilder("bash", "-c", "for i in 1 2 3 4; do sleep 0.2; echo; done >\"$0\"", pipe)
        .start();
    int count = 0;
    try (InputStream in = new FileInputStream(pipe)) {
      while (in.read() >= 0) {
        count++;
      }
    }
    return count;
  }

  /** Starts threads whose slow reads, each under a new path, also complete during JFR's dumps. */
  private static void startSlowReaders(String pipe) throws IOException, InterruptedException {
    new ProcessBuilder("mkfifo", pipe).start().waitFor();
    RandomAccessFile out = new RandomAccessFile(pipe, "rw");
    AtomicLong linkCount = new AtomicLong();
    for (int reader = 0; reader < 3; reader++) {
      repeatInDaemon(() ->
          readThreeBytes(
              Files.createSymbolicLink(
                  Paths.get(pipe + linkCount.incrementAndGet()), Paths.get(pipe))));
    }
    repeatInDaemon(() -> {
      Thread.sleep(5);
      out.write(0);
      return null;
    });
  }

  /** JFR moves a string to the constant pool if it is among the last four that it wrote. */
  private static int readThreeBytes(Path link) throws IOException {
    try (InputStream in = new FileInputStream(link.toFile())) {
      Files.delete(link);
      return in.read() + in.read() + in.read();
    }
  }

  private static void repeatInDaemon(Callable<?> step) {
    Thread thread =
        new Thread(
            new FutureTask<Void>(() -> {
              while (true) {
                step.call();
              }
            }));
    thread.setDaemon(true);
    thread.start();
  }

  private static void retainBytes(long bytes) {
    for (long retainedBytes = 0; retainedBytes < bytes; retainedBytes += 1 << 14) {
      RETAINED.add(new byte[1 << 14]);
    }
    Script.sink = RETAINED.size();
  }

  /** Fills the heap completely, sleeps for {@code millis}, and then releases the memory. */
  private static void exhaustHeap(long millis) throws InterruptedException {
    Thread.sleep(1);
    Object[] chain = null;
    for (int size = 1 << 14; size > 0; size /= 8) {
      try {
        while (true) {
          Object[] link = new Object[size];
          link[0] = chain;
          chain = link;
        }
      } catch (OutOfMemoryError expected) {
        Script.sink = size;
      }
    }
    Thread.sleep(millis);
    Script.sink = chain == null ? 0 : chain.length;
  }

  /**
   * Interrupts all other threads for 2.5 s, so that some interrupts reach running agent threads.
   */
  private static void interruptAll() throws InterruptedException {
    List<Thread> otherThreads = new ArrayList<>(Thread.getAllStackTraces().keySet());
    otherThreads.remove(Thread.currentThread());
    for (int round = 0; round < 2_500; round++) {
      otherThreads.forEach(Thread::interrupt);
      Thread.sleep(1);
    }
  }

  /** A separate class, so that the other steps run without the JFR module. */
  private static final class ApplicationRecording {
    /** As {@code jcmd PID JFR.stop} does. */
    static void stopAll() {
      FlightRecorder.getFlightRecorder().getRecordings().forEach(Recording::close);
    }

    /** Uses a timer, a repository, a file channel and the periodic events of the JDK. */
    static void recordBriefly(String file) throws IOException, InterruptedException {
      Recording recording = new Recording();
      recording.enable("jdk.FileWrite").withoutThreshold();
      recording.enable("jdk.DirectBufferStatistics").with("period", "beginChunk");
      recording.enable("jdk.ContainerConfiguration").with("period", "beginChunk");
      recording.setDuration(Duration.ofHours(1));
      recording.start();
      try (FileChannel channel = new FileOutputStream("channel-output").getChannel()) {
        channel.write(ByteBuffer.allocate(7));
      }
      recording.setDuration(Duration.ofMillis(1));
      while (recording.getState() == RecordingState.RUNNING) {
        Thread.sleep(10);
      }
      recording.dump(Paths.get(file));
    }

    static void start(String file) throws IOException, ParseException {
      Recording recording = new Recording(Configuration.getConfiguration("default"));
      recording.setDestination(Paths.get(file));
      recording.setDumpOnExit(true);
      recording.start();
    }
  }
}
