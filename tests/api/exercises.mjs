// The built-in exercises, with answers that their files don't hold.
import { readdirSync, readFileSync } from "node:fs";
import { open } from "dedup-playground";

const folder = new URL("../../www/public/lessons/", import.meta.url);
const sql = (code) => ({ language: "sql", code });
const pyspark = (code) => ({
  language: "pyspark",
  code: `from pyspark.sql import Window, functions as F\n${code}.show()`,
});
const streaming = (table) => (steps) => ({
  language: "pyspark",
  code: `spark.readStream.table("${table}")${steps}.writeStream.format("console").start()`,
});
const [clicks, readings] = ["clicks", "readings"].map(streaming);
const within = (delay) =>
  clicks(`.withWatermark("event_time", "${delay}").dropDuplicatesWithinWatermark(["click_id"])`);

/** `right` go about it in another way than the solution. Most of `wrong` are right on the rows that a learner sees. */
const ANSWERS = {
  "exact-copies": {
    right: [
      sql("SELECT note, amount, kind, payment_id FROM payments GROUP BY ALL"),
      sql("SELECT * FROM payments UNION SELECT * FROM payments"),
    ],
    wrong: [
      pyspark(`spark.table("payments").dropDuplicates(["payment_id", "kind", "amount"])`),
      sql("SELECT * FROM payments"),
    ],
  },
  "find-repeats": {
    right: [
      sql(`SELECT DISTINCT supplier, invoice_no, entries
           FROM (SELECT *, count(*) OVER (PARTITION BY supplier, invoice_no) AS entries FROM invoices)
           WHERE entries >= 2`),
      sql(
        "SELECT invoice_no, supplier, count(DISTINCT entry_id) Entries FROM invoices GROUP BY 1, 2 HAVING Entries > 1",
      ),
    ],
    wrong: [sql("SELECT * FROM VALUES ('Acme', 'A-100', 3), ('Birch', 'B-7', 2) AS t(supplier, invoice_no, entries)")],
  },
  "latest-row": {
    right: [
      sql(
        "SELECT * FROM orders QUALIFY rank() OVER (PARTITION BY order_id ORDER BY updated_at DESC, change_no DESC) = 1",
      ),
      pyspark(`(spark.table("orders").groupBy("order_id")
        .agg(F.max(F.struct("updated_at", "change_no", "status")).alias("last")).select("order_id", "last.*"))`),
    ],
    wrong: [
      pyspark(`spark.table("orders").orderBy(F.desc("updated_at"), F.desc("change_no")).dropDuplicates(["order_id"])`),
      sql("SELECT * FROM orders QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY updated_at DESC) = 1"),
      sql("SELECT * FROM orders WHERE change_no > 4"),
    ],
  },
  "same-person": {
    right: [
      sql(`SELECT * FROM signups WHERE email IS NULL
           OR signup_id IN (SELECT min(signup_id) FROM signups GROUP BY upper(trim(email)))`),
      sql(`SELECT * FROM signups a LEFT ANTI JOIN signups b
           ON lower(trim(a.email)) = lower(trim(b.email)) AND b.signup_id < a.signup_id`),
    ],
    wrong: [
      pyspark(`spark.table("signups").withColumn("k", F.lower(F.trim("email"))).dropDuplicates(["k"]).drop("k")`),
      sql(`SELECT * FROM signups QUALIFY email IS NULL
           OR row_number() OVER (PARTITION BY split(lower(trim(email)), '@')[0] ORDER BY signup_id) = 1`),
    ],
  },
  "most-complete": {
    right: [
      sql(`SELECT c.* FROM contacts c JOIN (
             SELECT max_by(record_id, struct(size(array_compact(array(email, phone, city))), record_id)) AS record_id
             FROM contacts GROUP BY customer_id) USING (record_id)`),
      sql(`SELECT * FROM contacts QUALIFY rank() OVER (PARTITION BY customer_id
           ORDER BY nvl2(email, 0, 1) + nvl2(phone, 0, 1) + nvl2(city, 0, 1), -record_id) = 1`),
    ],
    wrong: [
      sql(`SELECT * FROM contacts QUALIFY row_number() OVER (PARTITION BY customer_id
           ORDER BY nvl2(email, 0, 1) + nvl2(phone, 0, 1) + nvl2(city, 0, 1)) = 1`),
    ],
  },
  unprocessed: {
    right: [
      sql("SELECT DISTINCT * FROM events e WHERE NOT EXISTS (SELECT 1 FROM processed p WHERE p.event_id = e.event_id)"),
      sql(
        "SELECT DISTINCT e.* FROM events e LEFT JOIN processed p ON e.event_id = p.event_id WHERE p.event_id IS NULL",
      ),
    ],
    wrong: [
      pyspark(
        `spark.table("events").join(spark.table("processed"), "event_id", "left_anti").dropDuplicates(["account"])`,
      ),
    ],
  },
  "join-totals": {
    right: [
      sql(`SELECT region, sum(amount) revenue FROM sales LEFT JOIN
           (SELECT * FROM customers QUALIFY row_number() OVER (PARTITION BY customer_id ORDER BY version DESC) = 1)
           USING (customer_id) GROUP BY region`),
      sql(`SELECT region, sum(amount) revenue FROM (
             SELECT * FROM sales LEFT JOIN customers USING (customer_id)
             QUALIFY row_number() OVER (PARTITION BY sale_id ORDER BY version DESC) = 1) GROUP BY region`),
    ],
    wrong: [
      sql(`SELECT region, sum(amount) revenue FROM sales LEFT JOIN
           (SELECT customer_id, max(region) region FROM customers GROUP BY customer_id) USING (customer_id) GROUP BY region`),
    ],
  },
  "change-log": {
    right: [
      sql(
        "SELECT product_id, max_by(price, lsn) price FROM changes GROUP BY product_id HAVING max_by(op, lsn) <> 'delete'",
      ),
      sql(`SELECT DISTINCT product_id, price FROM changes
           WHERE lsn IN (SELECT max(lsn) FROM changes GROUP BY product_id) AND op IN ('insert', 'update')`),
    ],
    wrong: [sql("SELECT product_id, last(price) price FROM changes GROUP BY product_id HAVING last(op) <> 'delete'")],
  },
  "status-changes": {
    right: [
      sql(`SELECT * FROM readings
           QUALIFY NOT (status <=> lag(status, 1, 'no reading') OVER (PARTITION BY sensor ORDER BY read_at))`),
      sql(`SELECT * FROM readings QUALIFY coalesce(status, 'offline!') <>
           coalesce(lag(coalesce(status, 'offline!')) OVER (PARTITION BY sensor ORDER BY read_at), '')`),
    ],
    wrong: [
      sql(`SELECT * FROM readings
           QUALIFY NOT (status <=> lag(status, 1, 'no reading') OVER (ORDER BY sensor, read_at))`),
    ],
  },
  "broker-replay": {
    right: [
      sql(`SELECT consumer, sum(n) deliveries, count(event_key) unique_events,
             sum(if(event_key IS NULL, 0, n - 1)) replays
           FROM (SELECT consumer, event_key, count(*) n FROM deliveries GROUP BY ALL)
           GROUP BY consumer HAVING consumer IS NOT NULL`),
      sql(`SELECT consumer, count(msg_id) deliveries, size(collect_set(event_key)) unique_events,
             size(collect_list(event_key)) - size(collect_set(event_key)) replays
           FROM deliveries WHERE consumer = consumer GROUP BY 1`),
    ],
    wrong: [
      sql(`SELECT consumer, count(*) deliveries, count(DISTINCT event_key) unique_events,
             count(event_key) - count(DISTINCT event_key) replays FROM deliveries WHERE msg_id <> 'm05' GROUP BY 1`),
    ],
  },
  "fill-gaps": {
    right: [
      sql(`SELECT user_id, version, last(email, true) OVER w AS email, last(city, true) OVER w AS city FROM updates
           WINDOW w AS (PARTITION BY user_id ORDER BY version)
           QUALIFY row_number() OVER (PARTITION BY user_id ORDER BY version DESC) = 1`),
      sql(`SELECT user_id, max(version) version, max(if(email IS NULL, NULL, struct(version, email))).email AS email,
             max(if(city IS NULL, NULL, struct(version, city))).city AS city FROM updates GROUP BY user_id`),
    ],
    wrong: [
      sql(`SELECT user_id, version, coalesce(email, lag(email) OVER w) email, coalesce(city, lag(city) OVER w) city
           FROM updates WINDOW w AS (PARTITION BY user_id ORDER BY version)
           QUALIFY row_number() OVER (PARTITION BY user_id ORDER BY version DESC) = 1`),
    ],
  },
  "growing-state": {
    right: [
      readings(`.withWatermark("read_at", "31 minutes").dropDuplicatesWithinWatermark(["reading_id"])`),
      readings(`.withWatermark("read_at", "1 day").dropDuplicates(["read_at", "reading_id"])`),
    ],
    wrong: [
      readings(`.dropDuplicates(["reading_id", "read_at"])`),
      readings(`.withWatermark("read_at", "1 hour").dropDuplicates()`),
    ],
  },
  "bounded-stream": {
    right: [within("21 minutes"), within("2 hours")],
    wrong: [within("20 minutes"), within("10 minutes"), within("100 years")],
  },
};

export const exercises = readdirSync(folder).flatMap((file) => {
  const name = /^exercise-(.+)\.json$/.exec(file)?.[1];
  if (!name) return [];
  const { scene, steps } = JSON.parse(readFileSync(new URL(file, folder), "utf8"));
  const exercise = steps[0].ask.code;
  const sources = [scene.data, ...(scene.tables ?? []).map(({ source }) => source)];
  const texts = Object.fromEntries(sources.map(({ name, text }) => [name.replace(/\.csv$/, ""), text]));
  const solutions = Object.entries(exercise.solution).map(([language, code]) => ({ language, code }));
  return [{ name, exercise, texts, solutions, ...ANSWERS[name] }];
});

export async function opened(texts) {
  const tables = Object.entries(texts).map(async ([name, text]) => [name, await open(Buffer.from(text))]);
  return Object.fromEntries(await Promise.all(tables));
}
