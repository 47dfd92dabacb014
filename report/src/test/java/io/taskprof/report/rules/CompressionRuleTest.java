package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counter;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskMetricKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionRuleTest {
  private static final String ID = "compression-heavy";
  private static final String DEFLATE = " java.util.zip.Deflater.deflateBytesBytes";
  private static final String ZSTD =
      " com.github.luben.zstd.ZstdOutputStreamNoFinalizer.compressStream";
  private static final String SHUFFLE = "org.apache.spark.storage.DiskBlockObjectWriter.write";
  private static final String PARQUET =
      "org.apache.parquet.hadoop.CodecFactory$HeapBytesCompressor.compress";
  private static final String LEVEL =
      PropertyKeys.SETTING_PREFIX + "spark.io.compression.zstd.level";

  /** Creates a job that spends 5 of its 10 s in {@code frames}, which are separated by spaces. */
  private static FindingsProfileBuilder createJob(String engine, String frames) {
    return createCpuBound(10, 0)
        .property(PropertyKeys.ENGINE, engine)
        .stack(StackMetric.USER, 5, frames.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "mapreduce, org.apache.hadoop.mapred.IFile$Writer.append, map output, mapreduce.map.output.compress.codec=",
    "tez, org.apache.tez.runtime.library.common.sort.impl.IFile$Writer.append, map output, tez.runtime.compress.codec=",
    "mapreduce, org.apache.hadoop.io.SequenceFile$Writer.append, files, mapreduce.output.fileoutputformat.compress.codec=",
    "spark, org.apache.spark.sql.execution.datasources.csv.CsvOutputWriter.write, files, .option(",
    "tez, org.apache.orc.impl.ZlibCodec.compress, ORC output, orc.compress=SNAPPY",
    "spark, org.apache.orc.impl.ZlibCodec.compress, ORC output, .option(",
    "mapreduce, " + PARQUET + ", Parquet output, parquet.compression=SNAPPY"
  })
  void selectsRemedyByCallerOfCodec(String engine, String caller, String data, String remedy) {
    Finding finding = createJob(engine, "app.Main.run " + caller + DEFLATE).assertOnlyFinding(ID);

    assertThat(finding.summary).contains("gzip compression of " + data + " uses 50%", caller);
    assertThat(finding.remedy).contains(remedy);
    assertThat(finding.lostNanos).isEqualTo(4_000_000_000L);
  }

  @Test
  void changesSparkSettingOnlyIfItSelectedCodec() {
    FindingsProfileBuilder job = createJob("spark", PARQUET + DEFLATE);
    assertThat(job.assertOnlyFinding(ID).remedy).contains(".option(");

    job.property(PropertyKeys.SETTING_PREFIX + "spark.sql.parquet.compression.codec", "gzip");
    assertThat(job.assertOnlyFinding(ID).remedy)
        .isEqualTo("Set spark.sql.parquet.compression.codec=snappy.");
  }

  @Test
  void warnsOfNativeSnappyOnlyWhereItMayBeRequired() {
    FindingsProfileBuilder job =
        createJob("mapreduce", "org.apache.hadoop.mapred.IFile$Writer.append" + DEFLATE);

    assertThat(job.property(PropertyKeys.ENGINE_VERSION, "3.0.0").assertOnlyFinding(ID).remedy)
        .contains("checknative");
    assertThat(job.property(PropertyKeys.ENGINE_VERSION, "3.5.0").assertOnlyFinding(ID).remedy)
        .endsWith("SnappyCodec.");
  }

  @Test
  void namesJobMethodThatCallsCodec() {
    assertThat(
            createJob("spark", SHUFFLE + " app.Blob.pack" + DEFLATE).assertOnlyFinding(ID).remedy)
        .startsWith("In app.Blob.pack,");
  }

  @Test
  void attributesStreamOfSerializationCallbackToEngine() {
    assertThat(
            createJob(
                    "mapreduce",
                    "org.apache.hadoop.io.SequenceFile$Writer.append app.Row.write" + DEFLATE)
                .assertOnlyFinding(ID)
                .summary)
        .contains("compression of files");
  }

  @Test
  void reportsBzip2Input() {
    String frames =
        "org.apache.hadoop.mapreduce.lib.input.LineRecordReader.nextKeyValue org.apache.hadoop.io.compress.bzip2.CBZip2InputStream.read";

    assertThat(createJob("mapreduce", frames).assertOnlyFinding(ID).remedy)
        .startsWith("Store the input");
  }

  @Test
  void reportsShuffleZstdOnlyAtHighLevel() {
    FindingsProfileBuilder job =
        createJob("spark", SHUFFLE + " java.io.ObjectOutputStream.drain" + ZSTD);

    job.assertNoFindings();
    job.property(LEVEL, "3").assertNoFindings();
    assertThat(job.property(LEVEL, "19").assertOnlyFinding(ID).remedy)
        .isEqualTo("Set spark.io.compression.zstd.level=1.");
  }

  @Test
  void infersZstdLevelOfFilesFromOutputRate() {
    FindingsProfileBuilder job = createJob("spark", PARQUET + ZSTD);

    job.assertNoFindings();
    assertThat(job.evaluateRules().notMeasured).anyMatch(message -> message.startsWith(ID));
    job.taskMetric(TaskMetricKeys.BYTES_OUT, 300e6).assertNoFindings();
    assertThat(job.taskMetric(TaskMetricKeys.BYTES_OUT, 5e6).assertOnlyFinding(ID).remedy)
        .contains("parquet.compression.codec.zstd.level=3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "net.jpountz.lz4.LZ4JNI.LZ4_compress_limitedOutput",
        "org.xerial.snappy.SnappyNative.rawCompress",
        "java.util.zip.Inflater.inflateBytesBytes",
        "com.github.luben.zstd.ZstdInputStreamNoFinalizer.decompressStream"
      })
  void ignoresFastCodec(String frame) {
    createJob("spark", SHUFFLE + " " + frame).property(LEVEL, "19").assertNoFindings();
  }

  @Test
  void reportsOnlyStagesToWhichRemedyApplies() {
    FindingsProfileBuilder job = createJob("spark", PARQUET + DEFLATE);
    job.task("5", 10, 10, 0).stack(StackMetric.USER, 9, ("app.Blob.pack" + DEFLATE).split(" "));

    Finding finding = job.assertOnlyFinding(ID);
    assertThat(finding.stages).containsExactly("5");
    assertThat(finding.lostNanos).isEqualTo(7_200_000_000L);
  }

  @Test
  void doesNotProposeMallocSettingsForPageFaultsOfCodec() {
    FindingsProfileBuilder job =
        createCpuBound(4, 6)
            .property(PropertyKeys.ENGINE, "spark")
            .counter(Counter.MINOR_FAULTS, 3e6)
            .stack(StackMetric.SYSTEM, 6, (SHUFFLE + ZSTD).split(" "));

    assertThat(job.assertOnlyFinding("page-fault-churn").remedy)
        .startsWith("Open fewer compressed streams");
    job.property(LEVEL, "19").assertOnlyFinding(ID);
  }
}
