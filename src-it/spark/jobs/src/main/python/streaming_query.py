"""Runs a windowed aggregation with a watermark and checkpoints, entirely in the JVMs."""

from pyspark.sql import SparkSession, functions

DURATION_SECONDS = 45

with SparkSession.builder.appName("streaming query").getOrCreate() as spark:
    events = spark.readStream.format("rate").option("rowsPerSecond", 50_000).load()
    totals = (
        events.withWatermark("timestamp", "10 seconds")
        .groupBy(functions.window("timestamp", "10 seconds"), (events.value % 10_000).alias("key"))
        .agg(functions.count("*"), functions.sum("value"))
    )
    query = (
        totals.writeStream.format("noop")
        .outputMode("update")
        .option("checkpointLocation", "checkpoint")
        .trigger(processingTime="5 seconds")
        .start()
    )
    query.awaitTermination(DURATION_SECONDS)
    query.stop()
