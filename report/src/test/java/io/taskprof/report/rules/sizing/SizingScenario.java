package io.taskprof.report.rules.sizing;

import io.taskprof.profile.Gauge;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.usage.UsageProfileBuilder;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A random container that its cluster could have granted, and its peaks. It derives sizes from
 * settings without the product's formulas, so that it can check them.
 */
final class SizingScenario {
  enum Platform {
    MAPREDUCE("mapreduce", "yarn"),
    TEZ("tez", "yarn"),
    HIVE("tez", "yarn"),
    SPARK_YARN("spark", "yarn"),
    SPARK_KUBERNETES("spark", "kubernetes"),
    SPARK_STANDALONE("spark", "standalone");

    final String engine;
    final String clusterManager;

    Platform(String engine, String clusterManager) {
      this.engine = engine;
      this.clusterManager = clusterManager;
    }
  }

  private static final Pattern OPTION = Pattern.compile("(?:-D|conf )([\\w.-]+)=('[^']*'|[^ `]+)");

  final Platform platform;
  final Map<String, String> settings = new TreeMap<>();
  final String memoryKey;
  final String heapKey;
  final String coresKey;
  final int maximumMb;
  final int maximumCores;
  final int liveMb;
  final int directMb;
  final int nonHeapMb;
  final int residentMb;
  final int offHeapPoolMb;
  final int directLimitMb;
  final int virtualMb;

  private final String version;
  private final int minimumMb;
  private final int incrementMb;
  private final boolean isPython;
  private final int pythonPoolMb;
  private final int childrenMb;
  private final double usedCores;
  private final boolean isOutOfMemory;

  SizingScenario(long seed) {
    Random random = new Random(new Random(seed).nextLong());
    platform = choose(random, Platform.values());
    boolean isSpark = platform.engine.equals("spark");
    version = choose(random, "2.4.8", "3.0.3", "3.1.3", "3.5.9", "4.3.0");
    minimumMb = choose(random, 128, 512, 1024, 2048);
    incrementMb = choose(random, minimumMb, 128, 1000);
    isPython = random.nextBoolean();
    offHeapPoolMb = isSpark ? choose(random, 0, 0, 512, 4096) : 0;
    pythonPoolMb = isSpark ? choose(random, 0, 0, 1024) : 0;
    int heapMb = random.nextInt(500, 12_000);
    int overheadMb = random.nextInt(384, 6000);
    int cores = choose(random, 1, 2, 4, 8);
    boolean hasResourceTypes = random.nextBoolean();
    String[] keys =
        switch (platform) {
          case MAPREDUCE ->
              new String[] {
                hasResourceTypes ? "mapreduce.map.resource.memory-mb" : "mapreduce.map.memory.mb",
                "mapreduce.map.java.opts",
                hasResourceTypes ? "mapreduce.map.resource.vcores" : "mapreduce.map.cpu.vcores"
              };
          case TEZ ->
              new String[] {
                "tez.task.resource.memory.mb",
                "tez.task.launch.cmd-opts",
                "tez.task.resource.cpu.vcores"
              };
          case HIVE ->
              new String[] {"hive.tez.container.size", "hive.tez.java.opts", "hive.tez.cpu.vcores"};
          default ->
              new String[] {
                "spark.executor.memoryOverhead",
                "spark.executor.memory",
                platform == Platform.SPARK_KUBERNETES && hasResourceTypes
                    ? "spark.kubernetes.executor.request.cores"
                    : "spark.executor.cores"
              };
        };
    memoryKey = keys[0];
    heapKey = keys[1];
    coresKey = keys[2];
    settings.put(memoryKey, isSpark ? overheadMb + "m" : Integer.toString(heapMb + overheadMb));
    settings.put(heapKey, (isSpark ? "" : "-Xmx") + heapMb + "m");
    settings.put(coresKey, Integer.toString(cores));
    if (isSpark) {
      settings.put("spark.memory.offHeap.enabled", "true");
      settings.put("spark.memory.offHeap.size", offHeapPoolMb + "m");
      settings.put("spark.executor.pyspark.memory", pythonPoolMb + "m");
      settings.put("spark.task.cpus", choose(random, "1", "0.5", Integer.toString(cores)));
      settings.putIfAbsent("spark.executor.cores", "8");
    }
    int requestMb = getRequestMb(settings);
    maximumMb =
        isOnYarn()
            ? Math.max(minimumMb, requestMb + choose(random, 0, 700, 3000, 50_000))
            : Integer.MAX_VALUE;
    maximumCores = cores + choose(random, 0, 1, 8);

    double load = choose(random, 0.05, 0.2, 0.5, 1.0);
    liveMb = (int) (heapMb * load * random.nextDouble(0.3, 0.85));
    directLimitMb = choose(random, 0, 0, 0, 8192);
    directMb = (int) (Math.min(heapMb * 0.8, overheadMb) * load * random.nextDouble());
    childrenMb = (int) (choose(random, 0, overheadMb) * load * random.nextDouble());
    nonHeapMb = directMb + 150 + (int) (offHeapPoolMb * load * random.nextDouble()) + childrenMb;
    residentMb = nonHeapMb + liveMb + (int) ((heapMb - liveMb) * load * random.nextDouble());
    virtualMb =
        isOnYarn() && random.nextBoolean() ? Math.min(heapMb + nonHeapMb + 1800, 2 * requestMb) : 0;
    usedCores = cores * choose(random, 0.1, 0.9, 1.6, 3.0);
    isOutOfMemory = load == 1 && random.nextBoolean();
  }

  @SafeVarargs
  private static <T> T choose(Random random, T... values) {
    return values[random.nextInt(values.length)];
  }

  boolean isOnYarn() {
    return platform.clusterManager.equals("yarn");
  }

  /** Returns the settings that the options in {@code remedy} assign. */
  static Map<String, String> parseOptions(String remedy) {
    Map<String, String> options = new TreeMap<>();
    OPTION
        .matcher(remedy)
        .results()
        .forEach(option -> options.put(option.group(1), option.group(2)));
    return options;
  }

  int getHeapMb(Map<String, String> values) {
    return parseFirstInteger(values.get(heapKey));
  }

  int getRequestMb(Map<String, String> values) {
    int memoryMb = parseFirstInteger(values.get(memoryKey));
    String firstVersionWithOffHeap = isOnYarn() ? "3.0" : "3.1";
    return switch (platform) {
      case SPARK_STANDALONE -> getHeapMb(values);
      case SPARK_YARN, SPARK_KUBERNETES ->
          getHeapMb(values)
              + memoryMb
              + (version.compareTo(firstVersionWithOffHeap) > 0 ? offHeapPoolMb : 0)
              + (isPython ? pythonPoolMb : 0);
      default -> memoryMb;
    };
  }

  int getGrantMb(Map<String, String> values) {
    int requestMb = getRequestMb(values);
    int roundedMb = Math.ceilDiv(Math.max(requestMb, minimumMb), incrementMb) * incrementMb;
    return isOnYarn() ? Math.min(roundedMb, maximumMb) : requestMb;
  }

  private static int parseFirstInteger(String text) {
    Matcher digits = Pattern.compile("-?\\d+").matcher(text);
    digits.find();
    return Integer.parseInt(digits.group());
  }

  UsageProfileBuilder createProfile() {
    int heapMb = getHeapMb(settings);
    int jvmMb = residentMb - childrenMb;
    int touchedHeapMb = residentMb - nonHeapMb;
    UsageProfileBuilder profile =
        new UsageProfileBuilder(0, 600)
            .property(PropertyKeys.ENGINE, platform.engine)
            .property(PropertyKeys.ENGINE_VERSION, version)
            .property(PropertyKeys.CLUSTER_MANAGER, platform.clusterManager)
            .property(PropertyKeys.PYTHON_APPLICATION, isPython)
            .property(PropertyKeys.RESERVED_MEMORY_MB, getRequestMb(settings))
            .property(PropertyKeys.RESERVED_CORES, settings.get(coresKey))
            .heap(heapMb)
            .property(PropertyKeys.MAX_HEAP_BYTES, ((long) heapMb << 20) * 8 / 9)
            .property(PropertyKeys.MAX_DIRECT_BYTES, (long) directLimitMb << 20)
            .memory(jvmMb, liveMb, touchedHeapMb, touchedHeapMb)
            .nativeMemory(directMb, 50, nonHeapMb - childrenMb - directMb - 50)
            .gauge(Gauge.PEAK_VIRTUAL_BYTES, virtualMb)
            .children(0, childrenMb)
            .cores(usedCores);
    settings.forEach(profile::setting);
    if (isOnYarn()) {
      profile
          .property(PropertyKeys.CONTAINER, "container_1")
          .property(PropertyKeys.SCHEDULER_MINIMUM_MB, minimumMb)
          .property(PropertyKeys.SCHEDULER_INCREMENT_MB, incrementMb)
          .property(PropertyKeys.SCHEDULER_MAXIMUM_MB, maximumMb)
          .property(PropertyKeys.SCHEDULER_MAXIMUM_CORES, maximumCores);
    } else {
      profile.property("host.cores", maximumCores);
    }
    for (int index = 0; index < 4; index++) {
      profile.task("1", 150 * index, 150, _ -> {});
    }
    return isOutOfMemory
        ? profile.task(
            "1",
            599,
            1,
            attempt -> attempt.outcome(Outcome.FAILED).failure("java.lang.OutOfMemoryError"))
        : profile;
  }
}
