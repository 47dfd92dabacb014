"""Fits a logistic regression and a random forest to generated rows, entirely in the JVMs."""

from pyspark.ml.classification import LogisticRegression, RandomForestClassifier
from pyspark.ml.feature import VectorAssembler
from pyspark.sql import SparkSession, functions

ROW_COUNT = 500_000
FEATURES = [f"x{index}" for index in range(30)]

with SparkSession.builder.appName("MLlib fit").getOrCreate() as spark:
    rows = spark.range(ROW_COUNT, numPartitions=4).select(
        [functions.randn(seed).alias(name) for seed, name in enumerate(FEATURES)]
    )
    labelled = rows.withColumn("label", functions.expr("double(x0 + x1 * x2 - x3 + randn(99) > 0)"))
    assembler = VectorAssembler(inputCols=FEATURES, outputCol="features")
    training = assembler.transform(labelled).select("features", "label").cache()
    LogisticRegression(maxIter=30, regParam=0.01, elasticNetParam=0.5).fit(training)
    RandomForestClassifier(numTrees=20, maxDepth=6, seed=1).fit(training)
