package io.taskprof.cli.input;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams the content of one compressed file or archive to an {@link InputReader}. It creates no
 * file. Truncation and corruption become a warning, and the data before them is used.
 */
final class Unpacker {
  static final int MAX_DEPTH = 8;

  /** Counts against the {@link ExpansionLimit}, which thus bounds the number of entries too. */
  private static final int ENTRY_OVERHEAD_BYTES = 4096;

  /** The library holds a tar entry's headers in memory, and recurses for each of them. */
  private static final int MAX_TAR_HEADER_BYTES = 256 << 10;

  private final InputSource source;
  private final PeekableInputStream in;
  private final ExpansionLimit limit;
  private final InputReader reader;
  private final ScanResult result;
  private boolean failed;

  Unpacker(
      InputSource source,
      PeekableInputStream in,
      ExpansionLimit limit,
      InputReader reader,
      ScanResult result) {
    this.source = source;
    this.in = in;
    this.limit = limit;
    this.reader = reader;
    this.result = result;
  }

  /** {@code format} is GZIP, BZIP2, ZIP or TAR. */
  void unpack(InputFormat format) throws IOException {
    if (source.depth >= MAX_DEPTH) {
      result.warn(
          source,
          "is nested in "
              + MAX_DEPTH
              + " archives and compression layers, which is the limit: unpack the outer ones");
    } else if (format == InputFormat.ZIP) {
      readZip();
    } else if (format == InputFormat.TAR) {
      readTars();
    } else {
      decompress(format);
    }
  }

  private void decompress(InputFormat format) throws IOException {
    try (InputStream decoder =
        callDecoder(() ->
            format == InputFormat.GZIP
                ? new GZIPInputStream(in, 1 << 16)
                : new BZip2CompressorInputStream(in, /* decompressConcatenated= */ true))) {
      if (decoder != null) {
        DecodedStream decoded = new DecodedStream(decoder, limit);
        PeekableInputStream content = new PeekableInputStream(decoded);
        if (reader.readNested(source.resolveDecompressed(), content, limit)) {
          // The decoder verifies its checksum at the end.
          content.skip(Long.MAX_VALUE);
        }
        reportFailure(decoded.getFailure());
      }
    }
  }

  /** Reads a tar archive, and those that are concatenated to it. */
  private void readTars() throws IOException {
    do {
      readTar();
      while (in.skipIfNext("\0")) {
        // Archives are padded to a multiple of their block size.
      }
    } while (!failed && InputFormat.detect(source, in) == InputFormat.TAR);
  }

  private void readTar() throws IOException {
    TarHeaderLimit limited = new TarHeaderLimit();
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(limited, TarConstants.DEFAULT_RCDSIZE, "UTF-8")) {
      for (TarArchiveEntry entry; (entry = readNextHeader(tar)) != null; limited.startHeader()) {
        limited.endHeader();
        if (!entry.isDirectory() && !entry.isLink() && !entry.isSymbolicLink()) {
          readEntry(entry, new DecodedStream(tar, entry.isSparse() ? limit : null));
        }
      }
      // The library also returns null if the stream ends before the end marker.
      if (in.getEofCount() > 0) {
        reportFailure(new EOFException());
      }
    }
  }

  private void readZip() throws IOException {
    try (ZipArchiveInputStream zip = new ZipWithoutZstd(in)) {
      for (ZipArchiveEntry entry = readNextHeader(zip), next; entry != null; entry = next) {
        if (!isSupported(zip, entry)) {
          result.warn(
              source,
              "has an entry that "
                  + (entry.getGeneralPurposeBit().usesEncryption()
                      ? "is encrypted"
                      : "uses the unsupported compression method " + entry.getMethod())
                  + " ("
                  + entry.getName()
                  + "), so the rest is skipped: extract it with 7z x and pass the directory");
          return;
        }
        CRC32 checksum = new CRC32();
        readEntry(entry, new DecodedStream(new CheckedInputStream(zip, checksum), limit));
        // The library verifies no checksum, and may learn it only on the way to the next header.
        next = readNextHeader(zip);
        if (!failed && checksum.getValue() != entry.getCrc()) {
          result.warn(
              source.resolveEntry(entry.getName()),
              "does not match its CRC-32, so its data may be wrong: copy the archive again");
        }
      }
      // The library also returns null if the stream ends before the central directory. Only then
      // does a further call read again.
      long eofCount = in.getEofCount();
      if (readNextHeader(zip) == null && in.getEofCount() > eofCount) {
        reportFailure(new EOFException());
      }
    }
  }

  private static boolean isSupported(ZipArchiveInputStream zip, ZipArchiveEntry entry) {
    ZipMethod method = ZipMethod.getMethodByCode(entry.getMethod());
    return zip.canReadEntryData(entry)
        && (method == ZipMethod.STORED
            || method == ZipMethod.DEFLATED
            || method == ZipMethod.ENHANCED_DEFLATED
            || method == ZipMethod.BZIP2);
  }

  /** Returns null if there is no further header, and after a failure. */
  private <E extends ArchiveEntry> @Nullable E readNextHeader(ArchiveInputStream<E> archive)
      throws IOException {
    limit.addExpandedBytes(ENTRY_OVERHEAD_BYTES);
    return failed ? null : callDecoder(archive::getNextEntry);
  }

  private void readEntry(ArchiveEntry entry, DecodedStream decoded) throws IOException {
    PeekableInputStream content = new PeekableInputStream(decoded);
    if (!entry.isDirectory()) {
      reader.readNested(source.resolveEntry(entry.getName()), content, limit);
    }
    // The library would skip the remainder without counting it against the limit.
    content.skip(Long.MAX_VALUE);
    reportFailure(decoded.getFailure());
  }

  private interface DecoderCall<T> {
    @Nullable T call() throws IOException;
  }

  /** Returns null if {@code call} fails. Decoders throw unchecked exceptions on bad data too. */
  private <T> @Nullable T callDecoder(DecoderCall<T> call) throws IOException {
    try {
      return call.call();
    } catch (ExpansionLimit.ExceededException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      reportFailure(e);
      return null;
    }
  }

  private void reportFailure(@Nullable Exception failure) {
    if (failure != null && !failed) {
      failed = true;
      result.warn(
          source,
          in.getEofCount() > 0
              ? "is truncated, so only its first part is read: copy the file again"
              : "is corrupt ("
                  + failure.getMessage()
                  + "), so data may be missing or wrong: copy the file again");
    }
  }

  /** Fails once the headers of one entry exceed {@link #MAX_TAR_HEADER_BYTES}. */
  private final class TarHeaderLimit extends ProxyInputStream {
    private long maxPosition;

    TarHeaderLimit() {
      super(Unpacker.this.in);
      startHeader();
    }

    void startHeader() {
      maxPosition = Unpacker.this.in.getPosition() + MAX_TAR_HEADER_BYTES;
    }

    void endHeader() {
      maxPosition = Long.MAX_VALUE;
    }

    @Override
    protected void beforeRead(int byteCount) throws IOException {
      if (Unpacker.this.in.getPosition() > maxPosition) {
        throw new IOException(
            "an entry's headers exceed the limit of " + (MAX_TAR_HEADER_BYTES >> 10) + " KB");
      }
    }
  }

  /** Returns the header of a Zstandard entry without loading its codec, which is native code. */
  private static final class ZipWithoutZstd extends ZipArchiveInputStream {
    ZipWithoutZstd(InputStream in) {
      super(
          in,
          "UTF-8",
          /* useUnicodeExtraFields= */ true,
          /* allowStoredEntriesWithDataDescriptor= */ true);
    }

    @Override
    protected InputStream createZstdInputStream(InputStream compressed) {
      return compressed;
    }
  }
}
