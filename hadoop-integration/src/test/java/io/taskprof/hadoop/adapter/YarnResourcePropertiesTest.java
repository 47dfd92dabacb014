package io.taskprof.hadoop.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.PropertyKeys;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YarnResourcePropertiesTest {
  private final FakeAgentContext context = new FakeAgentContext("Main");
  private final Configuration conf = new Configuration(false);

  @ParameterizedTest
  @CsvSource({
    "CapacityScheduler, '', 100, 1024",
    "CapacityScheduler, '', 2048, 2048",
    "CapacityScheduler, 128, 2049, 3072",
    "FairScheduler, '', 2049, 2560",
    "FairScheduler, 128, 2049, 2176",
    "FairScheduler, 1Gi, 2049, 3072",
    "FairScheduler, 128, 100, 1024"
  })
  void recordContainerRoundsLikeTheScheduler(
      String scheduler, String increment, long requestedMb, String expectedMb) {
    conf.set("yarn.resourcemanager.scheduler.class", "org.apache." + scheduler);
    conf.set("yarn.scheduler.minimum-allocation-mb", "1024", "yarn-site.xml");
    conf.set("yarn.scheduler.increment-allocation-mb", "512");
    conf.set("yarn.resource-types.memory-mb.increment-allocation", increment);
    YarnResourceProperties.recordContainer(context, conf, requestedMb, 3);
    assertThat(context.properties)
        .containsEntry(PropertyKeys.RESERVED_MEMORY_MB, expectedMb)
        .containsEntry(PropertyKeys.RESERVED_CORES, "3");
  }

  @Test
  void defaultsOfClientAreNotTheLimitsOfCluster() {
    conf.addResource("yarn-default.xml");
    YarnResourceProperties.recordContainer(context, conf, 1408, 1);

    assertThat(context.properties)
        .containsEntry(PropertyKeys.RESERVED_MEMORY_MB, "1408")
        .doesNotContainKeys(
            PropertyKeys.SCHEDULER,
            PropertyKeys.SCHEDULER_MINIMUM_MB,
            PropertyKeys.SCHEDULER_INCREMENT_MB,
            PropertyKeys.SCHEDULER_MAXIMUM_MB,
            PropertyKeys.SCHEDULER_MAXIMUM_CORES);
  }

  @Test
  void defaultsOfDaemonsAreLimitsUpToNodeSize() {
    conf.addResource("yarn-default.xml");
    conf.set("yarn.nodemanager.aux-services", "mapreduce_shuffle");
    conf.set("yarn.nodemanager.resource.cpu-vcores", "2");
    YarnResourceProperties.recordContainer(context, conf, 1408, 1);

    assertThat(context.properties)
        .containsEntry(PropertyKeys.RESERVED_MEMORY_MB, "2048")
        .containsEntry(PropertyKeys.SCHEDULER, "capacity")
        .containsEntry(PropertyKeys.SCHEDULER_MAXIMUM_MB, "8192")
        .containsEntry(PropertyKeys.SCHEDULER_MAXIMUM_CORES, "2")
        .doesNotContainKey(PropertyKeys.SCHEDULER_COUNTS_CORES);
  }

  @ParameterizedTest
  @CsvSource({
    "FairScheduler, DefaultResourceCalculator, true",
    "CapacityScheduler, DefaultResourceCalculator, false",
    "CapacityScheduler, DominantResourceCalculator, true"
  })
  void recordsWhetherSchedulerCountsCores(String scheduler, String calculator, String expected) {
    conf.set("yarn.resourcemanager.scheduler.class", "org.apache." + scheduler);
    conf.set("yarn.scheduler.capacity.resource-calculator", "org.apache." + calculator);
    YarnResourceProperties.recordContainer(context, conf, 1024, 1);

    assertThat(context.properties).containsEntry(PropertyKeys.SCHEDULER_COUNTS_CORES, expected);
  }

  @Test
  void recordSettingsOmitsArbitraryText() {
    conf.set("ratio", " 0.8f ");
    conf.set("enabled", "TRUE");
    conf.set("text", "password=canary");
    YarnResourceProperties.recordSettings(context, conf, "ratio", "enabled", "text", "unset");
    assertThat(context.properties)
        .isEqualTo(
            Map.of(
                PropertyKeys.SETTING_PREFIX + "ratio",
                "0.8f",
                PropertyKeys.SETTING_PREFIX + "enabled",
                "TRUE"));
  }
}
