// The public API: engine.js in dist/, and the package's main entry.
export { runCode, tryCode, type CodeOutput, type CodeRun, type CodeRunOptions } from "./code-run.js";
export { DedupError, type FailureCode } from "./error.js";
export { markAnswer, type Marking, type MarkOptions } from "./exercise.js";
export type { Grid, Span } from "./grid.js";
export type { CallOptions, Progress } from "./messages.js";
export type { Report } from "./report.js";
export type { Result } from "./result.js";
export { open, type AuditReport, type ColumnInfo, type OpenOptions, type RunOptions, type Table } from "./table.js";
export type * from "./types.generated.js";
export type { Bytes, Input } from "./upload.js";
