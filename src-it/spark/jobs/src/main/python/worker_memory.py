"""Makes each Python worker hold 300 MB for 2 s per task."""

import time

from pyspark import SparkContext


def hold_memory(index):
    data = bytes([index + 1]) * (300 << 20)
    time.sleep(2)
    return len(data)


with SparkContext() as spark:
    print(spark.parallelize(range(4), 4).map(hold_memory).sum())
