package io.taskprof.hadoop.fs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.taskprof.agent.upload.ArchiveStore;
import io.taskprof.agent.upload.ArchiveUploader;
import io.taskprof.hadoop.fs.FaultyFileSystem.Call;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.format.ProfileFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HadoopArchiveStoreTest {
  @TempDir Path directory;
  private ArchiveStore store;
  private Path summary;

  @BeforeEach
  void createStore() throws Exception {
    store = ArchiveUploader.createStore("faulty://" + directory, FaultyFileSystem.reset());
    summary = Files.createDirectory(directory.resolve("summaries")).resolve("app.jsonl");
  }

  @ParameterizedTest
  @EnumSource(names = {"MKDIRS", "CREATE", "RENAME", "DELETE"})
  void putRetriesFailedCall(Call call) throws Exception {
    store.put(createProfile("first"));
    FaultyFileSystem.failNext(call, 2);

    store.put(createProfile("last"));

    assertThat(directory.resolve("app").toFile().list()).containsExactly("jvm.1.jsonl");
    assertThat(directory.resolve("app/jvm.1.jsonl"))
        .hasBinaryContent(ProfileFormat.toBytes(createProfile("last")));
  }

  @Test
  void putSummaryReplacesPreviousSummary() throws Exception {
    store.putSummary("app", "first".getBytes(UTF_8));
    store.putSummary("app", "second".getBytes(UTF_8));

    assertThat(summary).hasContent("second");
    assertThat(summary.getParent().toFile().list()).containsExactly("app.jsonl");
  }

  @ParameterizedTest
  @EnumSource(names = {"CREATE", "RENAME"})
  void failedPutSummaryKeepsPreviousSummary(Call call) throws Exception {
    store.putSummary("app", "first".getBytes(UTF_8));
    FaultyFileSystem.failNext(call, Integer.MAX_VALUE);

    assertThatIOException().isThrownBy(() -> store.putSummary("app", "second".getBytes(UTF_8)));

    assertThat(summary).hasContent("first");
  }

  private static Profile createProfile(String name) {
    return new ProfileBuilder("jvm", 1)
        .setProperty(PropertyKeys.APPLICATION_ID, "app")
        .setProperty(PropertyKeys.APPLICATION_NAME, name)
        .build();
  }
}
