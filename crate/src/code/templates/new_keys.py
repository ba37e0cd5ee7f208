# The aggregation writes known keys again, so the kept rows are the keys new to its state.
if known is None:
    «keys»
    earlier = spark.read.parquet(output).where(F.col("«batch_id»") < batch_id)
    known = earlier.select(keys).distinct().count()
total = progress.stateOperators[0].numRowsTotal
rows_out, known = total - known, total
