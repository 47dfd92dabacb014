package io.taskprof.it.output;

import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.format.ProfileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads {@code profile.jsonl} files. */
public final class Profiles {
  private Profiles() {}

  /** Throws if {@code file} has a corrupt record. */
  public static Profile read(Path file) throws IOException {
    return read(
        file,
        warning -> {
          throw new AssertionError(file + " " + warning);
        });
  }

  /** Calls {@code warningHandler} for each corrupt record in {@code file}. */
  public static Profile read(Path file, Consumer<String> warningHandler) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return ProfileFormat.read(in, warningHandler);
    }
  }

  /** Throws if {@code file} has a corrupt record, or if its agent caught an internal error. */
  public static Profile readWithoutErrors(Path file) throws IOException {
    return requireNoErrors(read(file));
  }

  /** Returns {@code profile}, or throws if its agent caught an internal error. */
  public static Profile requireNoErrors(Profile profile) {
    if (profile.properties.containsKey(PropertyKeys.ERRORS)) {
      throw new AssertionError("the agent caught internal errors: " + profile.diagnostics);
    }
    return profile;
  }
}
