package io.taskprof.spark;

import static io.taskprof.spark.ScalaGetters.invokeForList;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;

/**
 * The number and total size of the files in a stage's Spark SQL scans. Reads no path. All access is
 * by reflection, because Spark SQL is optional and its collection types differ between versions.
 */
final class ScannedFiles {
  private static final String FILE_SCAN_RDD =
      "org.apache.spark.sql.execution.datasources.FileScanRDD";

  private long count;
  private long bytes;

  private ScannedFiles() {}

  /** {@code stageRdd} is a stage's last RDD, whose dependencies Spark has already computed. */
  static ScannedFiles countIn(RDD<?> stageRdd) throws ReflectiveOperationException {
    ScannedFiles files = new ScannedFiles();
    List<Object> rdds = new ArrayList<>(invokeForList(stageRdd, "getNarrowAncestors"));
    rdds.add(stageRdd);
    for (Object rdd : rdds) {
      if (rdd.getClass().getName().equals(FILE_SCAN_RDD)) {
        for (Object partition : invokeForList(rdd, "filePartitions")) {
          files.addSplits(invokeForList(partition, "files"));
        }
      }
    }
    return files;
  }

  long getCount() {
    return count;
  }

  long getBytes() {
    return bytes;
  }

  /** Counts a file at its first split. */
  private void addSplits(List<Object> splits) throws ReflectiveOperationException {
    if (!splits.isEmpty()) {
      Method getStart = splits.get(0).getClass().getMethod("start");
      Method getLength = splits.get(0).getClass().getMethod("length");
      for (Object split : splits) {
        count += (Long) getStart.invoke(split) == 0 ? 1 : 0;
        bytes += (Long) getLength.invoke(split);
      }
    }
  }
}
