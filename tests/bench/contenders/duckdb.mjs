import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";
import workerUrl from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import wasmUrl from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import { bytesOf } from "./plain.mjs";

let database, connection;
let names = 0;

export async function start() {
  database = new AsyncDuckDB(new VoidLogger(), new Worker(workerUrl));
  await database.instantiate(wasmUrl);
  connection = await database.connect();
  // Extensions, Parquet among them, would be fetched from DuckDB's own host.
  await connection.query("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
}

/** Returns what to put after FROM. */
export async function register(data) {
  const name = `${names++}.csv`;
  await database.registerFileBuffer(name, await bytesOf(data));
  return `'${name}'`;
}

export const unregister = () => database.dropFiles();

export async function load(data, format) {
  const name = `t${names++}`;
  if (format === "arrow") await connection.insertArrowFromIPCStream(await bytesOf(data), { name });
  else await connection.query(`CREATE TABLE ${name} AS FROM ${await register(data)}`);
  return name;
}

export async function close(table) {
  await connection.query(`DROP TABLE ${table}`);
  await unregister();
}

const rows = (sql) => async (table, processed) =>
  (await connection.query(sql(table, processed))).getChildAt(0).toArray();
const counts = (sql) => async (table) =>
  (await connection.query(sql(table))).toArray().flatMap((group) => group.toArray());

/** Where there are two spellings, both are timed and the faster one counts. */
export const queries = {
  first: [
    rows((t) => `SELECT min(msg_id) FROM ${t} GROUP BY event_id`),
    rows((t) => `SELECT DISTINCT ON (event_id) msg_id FROM ${t}`),
  ],
  latest: rows((t) => `SELECT arg_max(msg_id, event_time) FROM ${t} GROUP BY event_id`),
  rank: [
    rows((t) => `SELECT msg_id FROM ${t} QUALIFY rank() OVER (PARTITION BY event_id ORDER BY event_time DESC) = 1`),
    rows(
      (t) => `SELECT msg_id FROM ${t}
        SEMI JOIN (SELECT event_id, max(event_time) AS event_time FROM ${t} GROUP BY 1) USING (event_id, event_time)`,
    ),
  ],
  antiJoin: rows((t, processed) => `SELECT msg_id FROM ${t} ANTI JOIN ${processed} USING (event_id)`),
  audit: counts(
    (t) => `SELECT count(*), count(DISTINCT event_id) FROM ${t} WHERE consumer IS NOT NULL
      GROUP BY consumer ORDER BY consumer`,
  ),
};
