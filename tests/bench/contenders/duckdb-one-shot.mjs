// One query straight over the file, which parses only the columns that it needs and keeps no table.
export { queries, register as load, start, unregister as close } from "./duckdb.mjs";
