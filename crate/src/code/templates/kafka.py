brokers, topic = args.input.rsplit("/", 1)
options = {"kafka.bootstrap.servers": brokers, "subscribe": topic, "startingOffsets": "earliest"}
messages = spark.readStream.load(format="kafka", **options)
row = F.from_json(F.col("value").cast("string"), schema, {"mode": "FAILFAST"})
df = messages.where("value IS NOT NULL").select(row.alias("row")).select("row.*")
