// Puts traps in place of what the linker must keep in the code engine but embeds seldom need.
// A call that meets one is repeated by the full engine, so this can cost a download but can't change an answer.
import { withoutPanicLocations } from "./locations.mjs";
import { readFunctions, withBodies } from "./wasm-file.mjs";

const RARELY_USED = [
  // sqlparser's queries can hold any statement of any dialect. The engine reads statements with its own parser.
  /^<&*sqlparser::ast::(Statement\b|(ddl|dml|dcl|trigger|helpers::(?!attached_token))\b).*>::(fmt|clone|eq|span)$/,
  /^<&*sqlparser::ast::(Action|Alter|Comment|Copy|Create|Declare|Drop|Grant|Privileges|Show|Transaction).*>::fmt$/,
  /^core::ptr::drop_glue::<sqlparser::ast::Statement>$/,
  /^<sqlparser::parser::Parser>::parse_(insert|update|delete|merge|column_def|pipe_operators|match_recognize)$/,
  /^<sqlparser::parser::Parser>::parse_(json_table|openjson|xml|semantic_view|for_xml|for_json|connect_by)/,
  // Python's `match` statement.
  /^<ruff_python_parser::parser::Parser>::parse_match_pattern/,
  // Edits of the data, and the audit of a business key.
  /^<?dedup_engine::(edit|engine::batch::audit)::/,
  // What whole jobs and reports use, and a snippet about duplicates doesn't.
  /^<?dedup_engine::code::read::pyspark::(testing|platforms::glue|frame::describe)::/,
  /^<?dedup_engine::code::read::(python::library::(argparse|csv)|sql::pivot)::/,
  /^<?dedup_engine::expr::aggregates::approximate::/,
];
/** The compiler merges equal functions under the name of one, so a short one may stand for others. */
const SHORTEST_LEFT_OUT = 48;

/** A panic is put into words when it happens again in the full engine. */
const PANICS = [
  /^core::(panicking::|cell::panic_|(option|result)::(unwrap|expect)_failed|slice::index::slice_\w+_fail)/,
  /^core::(str::slice_error_fail|slice::copy_from_slice_impl::len_mismatch_fail)|^std::thread::local::panic_access/,
  /^<&*(sqlparser::ast|fancy_regex|regex_\w+|jiff\w*|dedup_engine::error)::.* as core::fmt::Debug>::fmt$/,
];

/** No locals, `unreachable`, `end`. */
const TRAP = Buffer.of(0x00, 0x00, 0x0b);

export function withoutRareParts(wasm) {
  const bodyOf = ({ name, body }) => {
    const isAmong = (patterns) => patterns.some((pattern) => pattern.test(name));
    return isAmong(PANICS) || (body.length >= SHORTEST_LEFT_OUT && isAmong(RARELY_USED)) ? TRAP : body;
  };
  return withoutPanicLocations(withBodies(wasm, readFunctions(wasm).map(bodyOf)));
}
