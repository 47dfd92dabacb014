package io.taskprof.jobs.sick;

import java.util.logging.FileHandler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** {@code logging-heavy}: logs each record, instead of counting the records. */
public final class Job26LogPerRecord {
  private static final Logger LOG = Logger.getLogger(Job26LogPerRecord.class.getName());
  private static final int MAX_LOG_BYTES = 16 << 20;

  private static long recordCount;

  private Job26LogPerRecord() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    FileHandler handler = new FileHandler(Example.createTempFile(0).getPath(), MAX_LOG_BYTES, 1);
    handler.setFormatter(new SimpleFormatter());
    LOG.setUseParentHandlers(false);
    LOG.addHandler(handler);
    Example.repeat(2.5, () -> process(sick));
    LOG.info("processed " + recordCount + " records");
    handler.close();
  }

  private static void process(boolean sick) {
    for (int record = 0; record < 200; record++) {
      Example.sink = Example.compute(record, 1_000);
      recordCount++;
      if (sick) {
        LOG.info("processed record " + recordCount);
      }
    }
  }
}
