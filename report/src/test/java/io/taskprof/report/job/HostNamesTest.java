package io.taskprof.report.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The names of hosts and of Spark's JVMs. */
class HostNamesTest {
  @Test
  void namesLoopbackHostsAfterTheirMachine() {
    assertThat(
            getHosts(
                createDriver("my-vm-10-a", "localhost"),
                createExecutor("my-vm-11-b", "127.0.0.1"),
                createExecutor("other-11-c", "127.0.0.1")))
        .containsExactly("my-vm", "my-vm", "other");
  }

  @Test
  void givesDriverTheNameOfExecutorsOnItsMachine() {
    assertThat(
            getHosts(
                createDriver("node1-10-a", "node1.example.com"),
                createExecutor("node1-11-b", "10.0.0.1"),
                createExecutor("node2-11-c", "10.0.0.2")))
        .containsExactly("10.0.0.1", "10.0.0.1", "10.0.0.2");
  }

  @Test
  void keepsHostsWithEqualKernelNamesDistinct() {
    assertThat(
            getHosts(
                createDriver("clone-10-a", "10.0.0.9"),
                createExecutor("clone-11-b", "10.0.0.1"),
                createExecutor("clone-11-c", "10.0.0.2")))
        .containsExactly("10.0.0.9", "10.0.0.1", "10.0.0.2");
  }

  @Test
  void namesSparkJvmsByRoleAndExecutorId() {
    Job job = new Job(List.of(createDriver("vm-10-a", "vm"), createExecutor("vm-11-b", "vm")));

    assertThat(job.jvms).map(JvmProfile::getDisplayName).containsExactly("driver", "executor 7");
  }

  private static List<String> getHosts(Profile... profiles) {
    return new Job(List.of(profiles)).jvms.stream().map(jvm -> jvm.host).toList();
  }

  private static Profile createDriver(String jvmId, String host) {
    return createProfile(jvmId, Map.of(PropertyKeys.HOST, host, PropertyKeys.ROLE, "master"));
  }

  private static Profile createExecutor(String jvmId, String host) {
    return createProfile(jvmId, Map.of(PropertyKeys.HOST, host, PropertyKeys.EXECUTOR_ID, "7"));
  }

  private static Profile createProfile(String jvmId, Map<String, String> properties) {
    ProfileBuilder profile = new ProfileBuilder(jvmId, 0);
    profile.putProperties(Map.of(PropertyKeys.ENGINE, "spark"));
    profile.putProperties(properties);
    return profile.build();
  }
}
