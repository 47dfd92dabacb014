"""Uses a known amount of CPU time in PySpark's workers, and prints it."""

import time

from pyspark import SparkContext


def burn_cpu(_):
    start_seconds = time.process_time()
    while time.process_time() - start_seconds < 1:
        sum(range(100_000))
    return time.process_time() - start_seconds


with SparkContext(appName="python workers") as spark:
    print("measured", sum(spark.parallelize(range(3), 3).map(burn_cpu).collect()))
