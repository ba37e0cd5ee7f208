def watch_rate(spark, query, output):
    """Reports each micro-batch whose removal rate is out of range, and fails at the end if any was."""
    low, high = «range»
    checked, alerts, has_ended = -1, 0, False
    while not has_ended:
        has_ended = query.awaitTermination(1)
        for progress in query.recentProgress:
            batch_id, rows_in = progress.batchId, progress.numInputRows
            if batch_id <= checked or not rows_in:
                continue
            checked = batch_id
            rate = (rows_in - spark.read.parquet(f"{output}/«batch_id»={batch_id}").count()) / rows_in
            if not low <= rate <= high:
                alerts += 1
                print(f"Batch {batch_id} removed {rate:.2%} of its rows.", file=sys.stderr)
    if alerts:
        sys.exit(f"Batches with a removal rate outside {low:.2%} to {high:.2%}: {alerts}")
