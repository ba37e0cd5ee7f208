"""Fails if the deduplication job removed more or fewer rows than expected. For Spark 3.5 and 4.

    spark-submit rate_alert.py INPUT OUTPUT

Run it after that job, with the same paths. It writes nothing.
«notices»
"""

«imports»

LOW, HIGH = «range»


«read»


def removal_rates(df, kept):
    «prepare»
    df = df.withColumns({"«in»": F.lit(1), "«out»": F.lit(0)})
    kept = kept.withColumns({"«in»": F.lit(0), "«out»": F.lit(1)})
    both = df.unionByName(kept, allowMissingColumns=True)
    «groups»
    counts = groups.agg(F.sum("«in»").alias("«in»"), F.sum("«out»").alias("«out»"))
    return counts.withColumn("«rate»", F.expr("try_divide(«in» - «out», «in»)"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    args = parser.parse_args()

    spark = SparkSession.builder.appName("rate alert").getOrCreate()
    «settings»
    rates = removal_rates(read(spark, args.input), spark.read.parquet(args.output)).persist()
    if LOW > 0 and rates.where(F.col("«in»") > 0).isEmpty():
        sys.exit(f"No rows came in, so the removal rate is below {LOW * 100:.12g}%")
    outside = rates.where(~F.col("«rate»").between(LOW, HIGH))
    if alerts := outside.count():
        outside.show(truncate=False)
        sys.exit(f"Periods with a removal rate outside {LOW * 100:.12g}% to {HIGH * 100:.12g}%: {alerts}")


if __name__ == "__main__":
    main()
