// What is asked of the event log, in the page and in Node.

export const latestBy = (key, column) => ({
  strategy: "window",
  keys: [key],
  orderBy: [{ column, direction: "desc" }],
});

export const keys = ["event_id"];
export const first = { strategy: "dropDuplicates", keys };
export const latest = latestBy("event_id", "event_time");
export const computed = { ...latestBy("who", "event_time"), computed: { who: "lower(trim(user_id))" } };
export const stream = { batches: { rows: 1000 }, eventTime: "event_time", delay: "10 minutes" };
export const audit = { by: ["consumer"], keys, amount: "amount" };
export const SEARCH = "User_4242";

export const NEWEST = "QUALIFY row_number() OVER (PARTITION BY event_id ORDER BY event_time DESC) = 1";
export const SQL = `SELECT * FROM events ${NEWEST}`;
const PYSPARK = `from pyspark.sql import Window, functions as F
w = Window.partitionBy("event_id").orderBy(F.desc("event_time"))
spark.table("events").withColumn("n", F.row_number().over(w)).filter("n = 1").drop("n").show()`;
export const CODE = {
  SQL: { language: "sql", file: "job.sql", code: SQL },
  PySpark: { language: "pyspark", file: "job.py", code: PYSPARK },
};

export const asFolder = (files) => files.map((data) => ({ name: `events/${data.name}`, data }));
