package io.taskprof.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.profile.format.RecordFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.io.TempDir;

/** Builds inputs and searches them. File contents are strings in which each char is one byte. */
abstract class InputFixture {
  static final String BINARY = "FLR\0\u00ff\n\u0080\r\nEnd of LogType:profile.jfr\n\0";

  @TempDir Path directory;
  final List<String> warnings = new ArrayList<>();

  /** Returns the sorted JVM ids of the profiles, and replaces {@link #warnings}. */
  List<String> search(Path... paths) throws IOException {
    List<String> jvmIds = Collections.synchronizedList(new ArrayList<>());
    warnings.clear();
    ProfileLoader.load(
        Arrays.stream(paths).map(Path::toString).toList(),
        RecordFilter.ALL,
        profile -> jvmIds.add(profile.jvmId),
        message -> {
          if (message.startsWith("warning")) {
            warnings.add(message);
          }
        });
    return jvmIds.stream().sorted().toList();
  }

  Path writeFile(String name, String bytes) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Files.writeString(directory.resolve(name), bytes, ISO_8859_1);
  }

  static String createProfile(String jvmId) {
    return new String(
        ProfileFormat.toBytes(
            new ProfileBuilder(jvmId, 1).setProperty(PropertyKeys.HOST, "nœud").build()),
        ISO_8859_1);
  }

  static String createContainerLogs(String id) {
    return createLog(id, "profile.jfr", BINARY)
        + createLog(id, "profile.jsonl", createProfile(id))
        + createLog(id, "stderr", "");
  }

  /** Frames a log as {@code yarn logs} does for an aggregated log from Hadoop 2.9 on. */
  static String createLog(String container, String file, String bytes) {
    return "Container: container_%s on node_8041\nLogAggregationType: AGGREGATED\n=====\nLogType:%s\nLogLastModifiedTime:Tue Nov 14 22:13:20 +0000 2023\nLogLength:%d\nLogContents:\n%s\nEnd of LogType:%s\n*****\n\n"
        .formatted(container, file, bytes.length(), bytes, file);
  }

  static String gzip(String bytes) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(bytes.getBytes(ISO_8859_1));
    }
    return compressed.toString(ISO_8859_1);
  }

  static String zip(String... namesAndContents) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(archive)) {
      for (int i = 0; i < namesAndContents.length; i += 2) {
        out.putNextEntry(new ZipEntry(namesAndContents[i]));
        out.write(namesAndContents[i + 1].getBytes(ISO_8859_1));
      }
    }
    return archive.toString(ISO_8859_1);
  }

  static String tar(String... namesAndContents) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (TarArchiveOutputStream out = new TarArchiveOutputStream(archive)) {
      out.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
      for (int i = 0; i < namesAndContents.length; i += 2) {
        TarArchiveEntry entry = new TarArchiveEntry(namesAndContents[i], true);
        entry.setSize(namesAndContents[i + 1].length());
        entry.setModTime(0);
        out.putArchiveEntry(entry);
        out.write(namesAndContents[i + 1].getBytes(ISO_8859_1));
        out.closeArchiveEntry();
      }
    }
    return archive.toString(ISO_8859_1);
  }
}
