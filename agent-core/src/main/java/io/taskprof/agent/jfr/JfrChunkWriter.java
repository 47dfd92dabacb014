package io.taskprof.agent.jfr;

import static io.taskprof.agent.jvm.JdkInternals.invokeMethod;

import io.taskprof.agent.jvm.JdkInternals;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.nio.file.Path;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/**
 * Writes JFR's buffers to a file as one chunk, by the calls that {@code Recording.dump} makes
 * internally. That method also creates a repository directory, aborts the JVM if it cannot,
 * initialises the default time zone and the network library, and allocates direct buffers. Events
 * whose period is {@code beginChunk}, {@code endChunk} or {@code everyChunk} are not emitted here.
 */
final class JfrChunkWriter {
  /** JFR's {@code PlatformRecorder}. No recording starts or stops while its monitor is held. */
  final Object recorderLock;

  private final Object metadataRepository;
  private final Method setOutput;
  private final Object platformRecording;
  private final Method emitOldObjectSamples;

  /** Requires an initialised JFR, and {@link JdkInternals#canAccess}. */
  JfrChunkWriter(Recording recording, @Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    String accessType = "jdk.jfr.internal.PrivateAccess";
    Object access = invokeMethod(accessType, "getInstance", instrumentation, null);
    recorderLock = invokeMethod(accessType, "getPlatformRecorder", instrumentation, access);
    platformRecording =
        invokeMethod(accessType, "getPlatformRecording", instrumentation, access, recording);
    Class<?> oldObjects = Class.forName("jdk.jfr.internal.OldObjectSample");
    emitOldObjectSamples =
        JdkInternals.getMethod(oldObjects, "emit", instrumentation, platformRecording.getClass());
    Class<?> metadata = Class.forName("jdk.jfr.internal.MetadataRepository");
    metadataRepository = invokeMethod(metadata.getName(), "getInstance", instrumentation, null);
    setOutput = JdkInternals.getMethod(metadata, "setOutput", instrumentation, String.class);
  }

  /** The caller holds {@link #recorderLock}, and no recording may be running to disk. */
  void writeChunk(Path file) throws ReflectiveOperationException {
    // Allocated first, so that a full heap cannot prevent the switch back to in-memory recording.
    Object[] noFile = {null};
    try {
      setOutput.invoke(metadataRepository, file.toString());
      // Does nothing unless the recording enables jdk.OldObjectSample.
      emitOldObjectSamples.invoke(null, platformRecording);
    } finally {
      setOutput.invoke(metadataRepository, noFile);
    }
  }
}
