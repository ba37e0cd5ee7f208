"""Deduplicates a stream and writes each micro-batch under OUTPUT as Parquet. For Spark 4.

    spark-submit «usage» [--follow]

It stops when it has caught up, unless told to --follow, and resumes where it left off.
«notices»
"""

«imports»


«functions»


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    «processed_option»
    parser.add_argument("--follow", action="store_true")
    args = parser.parse_args()

    spark = SparkSession.builder.appName("deduplicate").getOrCreate()
    «settings»
    «read_processed»

    # A retried batch overwrites its own folder, so its rows are written once.
    def write(df, batch_id):
        «write»

    trigger = {"processingTime": "«every»"} if args.follow else {"availableNow": True}
    query = (
        «stream»
        .writeStream.outputMode("«mode»")
        .option("checkpointLocation", f"{args.output}/_checkpoint")
        .foreachBatch(write)
        .trigger(**trigger)
        .start()
    )
    «wait»


if __name__ == "__main__":
    main()
