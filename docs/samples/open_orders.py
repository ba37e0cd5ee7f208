from pyspark.sql import Window, functions as F

orders = spark.read.csv("orders.csv", header=True)
newest_first = Window.partitionBy("order_id").orderBy(F.desc("version"))

ranked = orders.withColumn("n", F.row_number().over(newest_first))
latest = ranked.filter("n = 1").drop("n")
latest.filter(F.col("status") != "cancelled").show()
