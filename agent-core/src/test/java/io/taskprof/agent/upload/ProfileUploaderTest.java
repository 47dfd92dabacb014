package io.taskprof.agent.upload;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.spi.RecorderListener.FlushReason;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ProfileUploaderTest {
  private static final long TIMEOUT_MILLIS = 60_000;

  private final List<String> stored = new CopyOnWriteArrayList<>();

  @Test
  void sendLastReplacesPendingProfileAndRejectsLaterOnes() {
    ProfileUploader uploader =
        new ProfileUploader("test", profile -> stored.add(profile.jvmId), "failed");
    uploader.afterFlush(createProfile("early"), FlushReason.PERIODIC);
    uploader.sendLast(createProfile("last"));
    uploader.afterFlush(createProfile("late"), FlushReason.REQUESTED);

    uploader.start();

    assertThat(uploader.awaitTermination(TIMEOUT_MILLIS)).isTrue();
    assertThat(stored).containsExactly("last");
  }

  @Test
  void sendLastDoesNotBlockWhenStoreHangs() {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    ProfileStore hanging =
        profile -> {
          entered.countDown();
          released.await();
        };
    ProfileUploader uploader = new ProfileUploader("test", hanging, "failed");
    uploader.start();
    uploader.sendLast(createProfile("last"));
    assertThat(ProfilerThread.await(entered, TIMEOUT_MILLIS)).isTrue();

    uploader.afterFlush(createProfile("late"), FlushReason.PERIODIC);
    uploader.sendLast(createProfile("again"));

    assertThat(uploader.awaitTermination(0)).isFalse();
    released.countDown();
    assertThat(uploader.awaitTermination(TIMEOUT_MILLIS)).isTrue();
  }

  @Test
  void uploadsNothingWhenOpenReturnsFalse() {
    ProfileStore disabled =
        new ProfileStore() {
          @Override
          public boolean open() {
            return false;
          }

          @Override
          public void put(Profile profile) {
            stored.add(profile.jvmId);
          }
        };
    ProfileUploader uploader = new ProfileUploader("test", disabled, "failed");
    uploader.start();

    uploader.sendLast(createProfile("last"));
    assertThat(uploader.awaitTermination(TIMEOUT_MILLIS)).isTrue();
    assertThat(stored).isEmpty();
  }

  @Test
  void uploadsAfterOpenFails() {
    ProfileStore recovering =
        new ProfileStore() {
          @Override
          public boolean open() throws IOException {
            throw new IOException("in safe mode");
          }

          @Override
          public void put(Profile profile) {
            stored.add(profile.jvmId);
          }
        };
    ProfileUploader uploader = new ProfileUploader("test", recovering, "failed");
    uploader.start();

    uploader.sendLast(createProfile("last"));
    assertThat(uploader.awaitTermination(TIMEOUT_MILLIS)).isTrue();
    assertThat(stored).containsExactly("last");
  }

  private static Profile createProfile(String jvmId) {
    return new ProfileBuilder(jvmId, 0).build();
  }
}
