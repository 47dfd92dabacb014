package io.taskprof.profile.format;

import java.io.IOException;

/**
 * The input cannot be read as a profile. The message completes a sentence that starts with the
 * input's name.
 */
public final class ProfileException extends IOException {
  private static final long serialVersionUID = 1;

  ProfileException(String message) {
    super(message);
  }
}
