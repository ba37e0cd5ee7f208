def counted(df):
    """Spark's own count of input rows misses those that a filter drops early, and has some twice."""
    return df.observe("input", «rows_in».alias("rows"))


def watch_rate(spark, query, output):
    """Reports each micro-batch whose removal rate is out of range, and fails at the end if any was."""
    low, high = «range»
    checked, alerts, has_ended = -1, 0, False
    «known»
    while not has_ended:
        has_ended = query.awaitTermination(1)
        for progress in query.recentProgress:
            batch_id, observed = progress["batchId"], progress.get("observedMetrics", {})
            rows_in = observed["input"]["rows"] if "input" in observed else 0
            if batch_id <= checked or not rows_in:
                continue
            checked = batch_id
            «count»
            rate = (rows_in - rows_out) / rows_in
            if not low <= rate <= high:
                alerts += 1
                # Enough decimals to show that the rate is outside.
                digits = next((n for n in range(2, 15) if not low <= round(rate, n + 2) <= high), 15)
                print(f"Batch {batch_id} removed {rate:.{digits}%} of its rows.", file=sys.stderr)
    if low > 0 and checked < 0:
        sys.exit(f"No rows came in, so the removal rate is below {low * 100:.12g}%")
    if alerts:
        sys.exit(f"Batches with a removal rate outside {low * 100:.12g}% to {high * 100:.12g}%: {alerts}")
