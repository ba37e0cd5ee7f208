// Generated from the Rust source by `cargo test typescript::`.

export interface Calls {
  close(id: number): null;
  open(table: number, options: ReadOptions, needs_paths: boolean): TableInfo;
  edit(edited: number, table: number, changes: Array<Change>): TableInfo;
  derive(derived: number, table: number, settings: Derivation): TableInfo;
  preview(table: number, expression: string, options: PreviewOptions): Preview;
  functions(table: number, for_code: boolean | null): Array<FunctionInfo>;
  setAside(table: number): FileParts;
  guessColumns(table: number): Array<ColumnGuess>;
  audit(audit: number, table: number, options: AuditOptions, page: Page): AuditSummary;
  auditGroups(audit: number, range: [number, number]): string;
  grid(grid: number, table: number, results: Array<number>, options: GridOptions): number;
  gridWindow(grid: number, rows: [number, number], columns: [number, number], first: Array<number>): Array<GridRow>;
  gridOverview(grid: number): GridOverview;
  gridIndex(grid: number, row: number): number | null;
  run(result: number, table: number, processed: number | null, recipe: Recipe, compares_ties: boolean): RunInfo;
  keptRows(result: number): RowList;
  explain(result: number, row: number): Explanation;
  lookalikes(result: number): Lookalikes;
  runCode(code: number, source: string, tables: Array<[string, number]>, options: ProgramOptions): CodeRunInfo;
  codeResult(result: number, code: number): RunInfo;
  codeInput(table: number, code: number): TableInfo;
  codeOutput(table: number, code: number): TableInfo;
  cells(table: number, range: [number, number]): Array<Array<string | null>>;
  codeLines(code: number): Array<LineCount>;
  codeFindings(code: number): Array<CodeFinding>;
  findingRows(grid: number, code: number, finding: number): number;
  markAnswer(source: string, tables: Array<[string, number]>, options: MarkingOptions): MarkingInfo;
  advise(table: number, exact: boolean): KeyAdvice;
  check(report: number, result: number): CheckReport;
  rates(report: number, result: number, expected: ExpectedRate | null): RateReport;
  checkJoin(report: number, left: number, right: number, options: JoinOptions): JoinReport;
  adviseJoin(left: number, right: number): JoinAdvice;
  reportRows(grid: number, report: number, rows: RowSet): number;
  reportList(report: number, page: Page): Listed;
  reportReason(report: number, rows: RowSet, row: number): string;
  compareOutput(report: number, result: number, output: number, options: OutputOptions): OutputReport;
  export(file: number, result: number, options: ExportOptions): null;
  exportOutput(file: number, code: number, options: ExportOptions): null;
  nextParts(file: number): FileParts;
  formulaCells(result: number, options: ExportOptions): number;
  code(result: number, language: Language, options: CodeOptions): Code;
  auditCode(table: number, audit: AuditOptions, language: Language, options: CodeOptions): Code;
  batches(result: number, range: [number, number]): Array<Batch>;
  emittedRows(result: number, batch: number): RowList;
  snapshot(result: number, step: Step, leader: number | null, listed: number): Snapshot;
  place(result: number, row: number): RowPlace;
  nextProblem(result: number, position: number): RowPlace | null;
  picture(result: number, span: [number, number] | null): Picture;
  stateSizes(result: number, points: number): Array<number>;
  diagnose(result: number): Diagnosis;
  safeDelay(table: number, recipe: Recipe): SafeDelay;
  delayRange(result: number): DelayRange;
  tryDelay(result: number, delay: string): DelayOutcome;
  adviseDelay(result: number, resolution: string | null): DelayAdvice;
}

/**
 * Exact decimal sums. `after` counts each event's first delivery and every unkeyed row.
 */
export type AmountTotals = { before: string, after: string, replayed: string, };

export type AnswerMistake = {
/**
 * "usual" for one of the exercise's own, or else a finding's kind or a general one.
 */
kind: string, title: string,
/**
 * Markdown where `kind` is "usual". Otherwise plain text, with names in backticks.
 */
text: string, line?: number,
/**
 * The part of the code that it is about, in UTF-16 code units from 0.
 */
span?: [number, number], };

export type AnyColumnInfo = { name: string, type: ColumnType, origin: "file" | "fileName" | "path" | "computed",
/**
 * For a path: the name of its stored column, then of each member. Empty for other columns.
 */
path: Array<string>, };

export type ArrivalOrder = {
/**
 * False where the order says nothing about lateness.
 */
isTelling: boolean, text: string, };

export type AuditCounts = { deliveries: number, uniqueEvents: number, replays: number, unkeyedRows: number, amount?: AmountTotals, };

export type AuditGroup = { group: Array<string>,
/**
 * By `otherKeys`.
 */
other?: AuditCounts, deliveries: number, uniqueEvents: number, replays: number, unkeyedRows: number, amount?: AmountTotals, };

export type AuditOptions = {
/**
 * The columns to group by. Empty means one group of all rows.
 */
by?: Array<string>,
/**
 * The columns that identify an event. Empty means every column.
 */
keys: Array<string>,
/**
 * A second identity, to count by as well. With a limit, a group ranks by its replays under either.
 */
otherKeys?: Array<string>,
/**
 * A column to total with and without the replays.
 */
amount?: string,
/**
 * How to read `amount`.
 */
format?: ValueFormat, unreadable?: Unreadable, };

export type AuditSummary = {
/**
 * Of all groups, also those past the limit.
 */
groupCount: number, total: AuditCounts, otherTotal?: AuditCounts,
/**
 * Rows left out because their group is null.
 */
ungroupedRows: number, };

export type BadRows = "error" | "setAside";

/**
 * A verdict in a few words, for a grid's cell.
 */
export type Badge = { verdict: Verdict, mark: Mark, label: string,
/**
 * Spark could keep a different row in this one's place.
 */
arbitrary: boolean,
/**
 * For code: the line of the step that dropped the row.
 */
line?: number, };

export type Batch = { id: number,
/**
 * Spark's `numInputRows`.
 */
inputRows: number, outputRows: number,
/**
 * The batch's own, by which it evicts.
 */
watermark: string | null,
/**
 * The previous batch's, by which this one drops late rows.
 */
lateWatermark: string | null,
/**
 * `numRowsDroppedByWatermark`.
 */
lateRows: number,
/**
 * `numRowsUpdated`.
 */
updatedRows: number,
/**
 * `numRowsRemoved`.
 */
evictedRows: number,
/**
 * `numRowsTotal`.
 */
stateRows: number, };

/**
 * One of: `column`, `rows`, or `arrivalTime` with `every`.
 */
export type BatchCut = { column?: string, rows?: number, arrivalTime?: string, every?: string,
/**
 * How to read `arrivalTime`.
 */
format?: ValueFormat, };

export type ByLanguage = { pyspark?: string, sql?: string, };

/**
 * A JSON object, in the order written.
 */
export type ByName<T> = Record<string, T>;

/**
 * Rows count from 0, in the table as the changes before have left it.
 */
export type Change = { "kind": "set", row: number, column: string, value: string | null, } | { "kind": "setTime", row: number, column: string, time: number, format?: ValueFormat, } | { "kind": "add", row?: number, } | { "kind": "delete", row: number, } | { "kind": "move", row: number, to: number, carry: Array<string>, } | { "kind": "fault" } & Fault;

export type CheckReport = {
/**
 * Whether the table is duplicated, in a sentence.
 */
headline: string,
/**
 * Of a table of several files: a sentence such as "dt=2024-03-02 was written twice."
 */
whatHappened: string | null,
/**
 * Of the same: its duplicates by partition and by file.
 */
spread: Spread | null,
/**
 * The columns of a large table that could not be held beside the others, and so were not compared.
 */
leftOutColumns: Array<string>, findings: Array<Finding>,
/**
 * By the business key.
 */
profile: Profile,
/**
 * The best fit first.
 */
strategies: Array<StrategyFit>, };

/**
 * A change of settings that answers an error.
 */
export type Choice = { "kind": "read", label: string, options: ReadOptions, } | { "kind": "values", label: string, column: string, options: ValueOptions, };

export type Code = { text: string,
/**
 * A dbt model's uniqueness test, which is a file of its own.
 */
test: string | null,
/**
 * Why the job reads our CSV export (`rows: "input"`) and not the original file, if it does.
 */
readsExport: string | null,
/**
 * The same for the processed table (`rows: "processed"`).
 */
readsProcessedExport: string | null,
/**
 * Of the short form: whether it is beyond what `runCode` reads.
 */
isReadOnly: boolean, };

export type CodeFinding = { kind: string, line: number,
/**
 * The part of the code that it is about, in UTF-16 code units from 0.
 */
span: [number, number], title: string,
/**
 * Names and code stand in backticks.
 */
text: string,
/**
 * How many rows of the main input it is about.
 */
rowCount: number, fix?: CodeFix, };

export type CodeFix = { label: string,
/**
 * In order, and apart from each other. Their spans count in the code as it is.
 */
edits: Array<TextEdit>, };

export type CodeForm = "job" | "snippet" | "short" | "rateAlert" | "dbt" | "merge";

/**
 * Something that the code does and we don't, and that leaves the output as it is.
 */
export type CodeNote = { line: number, text: string, };

export type CodeOptions = { form?: CodeForm, source?: StreamSource,
/**
 * The paths that the short form reads. By default, the files' names.
 */
inputName?: string, processedName?: string, };

export type CodeRunInfo = { sources: Array<CodeSource>,
/**
 * The frames that can be the output, in the order in which the code comes to them.
 */
frames: Array<FrameInfo>,
/**
 * The output's place in `frames`. After an error, that of the last step that could be run, if any.
 */
output?: number,
/**
 * The given table whose rows get the verdicts. None where the code holds its rows, or finds others in the file.
 */
mainTable?: string,
/**
 * Whether it is a stream that keeps state, and so has batches to step through.
 */
isStream: boolean,
/**
 * The same job as a recipe, where one can say it.
 */
recipe?: Recipe, notes: Array<CodeNote>,
/**
 * The name of every column that a step has.
 */
columns: Array<string>, error?: Failure, };

/**
 * A path, a table name or a variable that the code reads.
 */
export type CodeSource = { name: string,
/**
 * The given table that it stands for.
 */
table: string, line: number, };

/**
 * The counts are of the first key together with this column: the duplicates that it can't tell apart.
 */
export type ColumnCandidate = { column: string, duplicateRows: number, duplicateRate: number, };

export type ColumnGuess = { type: ValueType,
/**
 * The type of most of its cells, where `type` needs all.
 */
mostly: ValueType,
/**
 * Whether its numbers are as large as epoch times.
 */
mayBeEpoch: boolean,
/**
 * The share of the rows that hold a value not seen above them.
 */
distinctShare: number,
/**
 * Of the widest cell, in characters of a usual width.
 */
width: number,
/**
 * Whether every cell of the whole column is a time on one and the same date, written first.
 */
isOneDay: boolean, };

export type ColumnType = "text" | "integer" | "decimal" | "float" | "boolean" | "timestamp" | "date" | "binary" | "nested" | "other";

/**
 * Rows on which the answer goes wrong, and of which none can be left out.
 */
export type Counterexample = {
/**
 * Of the variant that they are from.
 */
kind: VariantKind, label: string, tables: Array<ExampleTable>,
/**
 * How they arrive, as `runCode` takes it.
 */
stream?: StreamOptions, expected: MarkedRows, actual?: MarkedRows, };

/**
 * The choices made in reading a CSV file. Each has an option of the same name.
 */
export type CsvReport = { delimiter: string, header: boolean, skipLines: number, footerLines: number, spaceAfterDelimiter: boolean, backslashEscapes: boolean,
/**
 * Rows with too few fields, padded with nulls.
 */
shortRows: number,
/**
 * How many of the lines set aside are comments, repeated headers or footers. `keepNotes` reads them as rows.
 */
notes: number, };

export type Cutoff = { time: number, row: number, rowTime: number, };

export type Cuts = { rows: BatchCut, column: BatchCut, arrivalTime: BatchCut, };

export type Deduplicated = {
/**
 * One row to a key on the right, or on the left, before the join.
 */
rightBefore: number, leftBefore: number,
/**
 * `dropDuplicates()` on every column of the joined rows.
 */
wholeRowsAfter: number,
/**
 * `dropDuplicates` on the join key, after it.
 */
keyAfter: number, };

export type DelayAdvice = {
/**
 * The smallest multiple of `resolution` that loses and leaks nothing, idle or busy. Null if there is none, or if
 * the file's order can't stand for arrival.
 */
delay: string | null, delayMs: number | null, resolution: string, needsArrivalColumn: boolean, text: string, };

export type DelayOutcome = { delay: string, delayMs: number, idle: Harm, busy: Harm, };

/**
 * Delays worth charting. They reach past the last one that changes the output.
 */
export type DelayRange = { delays: Array<string>, longestMs: number, };

/**
 * Rows that are equal in `key` are equal in `columns` too.
 */
export type Dependency = { key: Array<string>, columns: Array<string>, };

/**
 * What a derived table is made by. Here the filter drops nothing: it excuses a computed column's failures.
 */
export type Derivation = { computed?: ByName<string>, where?: string, readAs?: ByName<ValueOptions>, };

export type Diagnosis = { arrival: ArrivalOrder,
/**
 * Null if an idle and a busy stream give every row the same verdict.
 */
idleness: Idleness | null, farFuture: FarFuture | null, };

export type Difference = { kind: DifferenceKind,
/**
 * `3 lost keys`.
 */
title: string,
/**
 * Whether its rows are the input's, which the output lacks. Otherwise they are the output's.
 */
isInInput: boolean, rows: RowSet,
/**
 * The first few of its rows.
 */
examples: Array<RowReason>, };

export type DifferenceKind = "lostKeys" | "leakedRows" | "wrongSurvivors" | "foreignRows" | "missingRows";

/**
 * The rows that a key would remove though they are no copies.
 */
export type Differing = { rows: number,
/**
 * Those in which they differ from their key's first row.
 */
columns: Array<string>,
/**
 * The one of them that seems to say which row is the newest.
 */
latest?: string, };

export type Direction = "asc" | "desc";

export type ErrorCode = "empty" | "encoding" | "unsupported-format" | "damaged" | "file-changed" | "bad-row" | "ambiguous-header" | "ambiguous-rows" | "too-large" | "out-of-memory" | "unknown-column" | "unreadable-values" | "ambiguous-values" | "invalid-recipe" | "invalid-argument" | "invalid-code" | "unsupported-code" | "missing-table" | "missing-argument" | "invalid-exercise" | "closed" | "needs-full-engine";

export type ExampleTable = { name: string, columns: Array<string>, rows: Array<Array<string | null>>,
/**
 * By row: what the answer does with it, and why. Only the answer's main input has them.
 */
reasons: Array<string>, };

/**
 * A file's first and last lines, and those around the one in doubt.
 */
export type Excerpt = {
/**
 * The number of the line in doubt, from 1.
 */
line: number,
/**
 * Each line's number, and the start of its text. The last is the file's last that is not blank.
 */
lines: Array<[number, string]>, };

export type Exercise = {
/**
 * An answer is compared with the one in its own language, or else with the other.
 */
solution: ByLanguage,
/**
 * What the editor holds at first.
 */
starter?: ByLanguage,
/**
 * In Markdown.
 */
hints?: Array<string>, mistakes?: Array<UsualMistake>,
/**
 * How a stream's rows arrive.
 */
stream?: StreamOptions,
/**
 * By table: what the problem promises about it. Hidden variants keep to that.
 */
data?: ByName<TablePromises>, };

/**
 * The share of the rows that the job should remove, from 0 to 1. Both ends are inside the range.
 */
export type ExpectedRate = { min: number, max: number,
/**
 * Without it, only the whole input is judged.
 */
per?: Period,
/**
 * How to read the column of `per.day`.
 */
format?: ValueFormat, unreadable?: Unreadable, };

export type Explanation = { text: string,
/**
 * The row of this table that decided the verdict.
 */
relatedRow: number | null,
/**
 * Whether it lost to that row only by coming later, so that Spark could keep this one instead.
 */
interchangeable: boolean,
/**
 * Streams: the batch in which the row arrived.
 */
batch: number | null,
/**
 * For code: the row of the output that it is, or that its group is.
 */
outputRow?: number,
/**
 * The cells that it takes from other rows of its key.
 */
filled?: Array<FilledCell>, verdict: Verdict, mark: Mark, label: string,
/**
 * Spark could keep a different row in this one's place.
 */
arbitrary: boolean,
/**
 * For code: the line of the step that dropped the row.
 */
line?: number, };

export type ExportFormat = "csv" | "spreadsheetCsv" | "jsonLines" | "json" | "parquet" | "arrow" | "xlsx" | "policy" | "recipe" | "batchFiles";

export type ExportOptions = { format: ExportFormat, rows?: ExportRows,
/**
 * Whether the recipe's computed columns follow the file's own.
 */
computed?: boolean,
/**
 * For CSV. A comma by default.
 */
delimiter?: string, };

export type ExportRows = "kept" | "dropped" | "all" | "ids" | "input" | "processed";

export type Failure = { code: ErrorCode, message: string,
/**
 * The message without the advice that the choices stand for.
 */
summary: string, position: Position, choices: Array<Choice>,
/**
 * Whether a time pattern that the user writes may answer it too.
 */
takesPattern: boolean,
/**
 * For a question about a file's lines.
 */
excerpt: Excerpt | null, };

export type FarFuture = {
/**
 * The first few.
 */
rows: Array<number>,
/**
 * What they cost, against the same stream with their times in line with their neighbours'.
 */
lateRows: number, lostKeys: number, text: string, };

export type Fault = { fault: FaultKind,
/**
 * The same seed gives the same rows.
 */
seed: number,
/**
 * For a schema change: the column to write another way. A new column, `KEY_original`, keeps the old spelling.
 */
key?: string,
/**
 * For a broker replay: the column of message ids. Without one, a column `delivery_id` is added.
 */
messageId?: string,
/**
 * Names the event time, and the column that says when a row arrives.
 */
stream?: StreamOptions, };

/**
 * None is a computed column, since a fault rewrites cells.
 */
export type FaultColumns = { key: string, messageId?: string, eventTime?: string, };

export type FaultKind = "retries" | "doubleLoad" | "restart" | "brokerReplay" | "lateArrivals" | "fastClock" | "schemaChange";

export type FileFormat = "csv" | "jsonLines" | "json" | "arrow" | "parquet" | "workbook";

export type FileParts = Uint8Array<ArrayBuffer>[];

export type FilledCell = { column: string,
/**
 * The row that gave it.
 */
row: number, };

export type Finding = { kind: FindingKind, severity: Severity,
/**
 * The number that the title states.
 */
count: number, title: string, text: string, rows: RowSet, fixes: Array<Fix>, };

/**
 * Within a severity, findings come in this order: causes before their symptoms, and losses before leftovers.
 */
export type FindingKind = "writtenAgain" | "loadedAgain" | "overlap" | "badSnapshots" | "snapshots" | "updates" | "lackedKeyColumns" | "roundedIds" | "clockChange" | "nullKeys" | "keptDeletes" | "deliveryId" | "narrowKey" | "lostKeys" | "droppedUpdates" | "casts" | "fanOut" | "freshIds" | "wideKey" | "cluster" | "arbitrarySurvivors" | "leakedRows" | "outerSpaces" | "letterCase" | "unicodeForm" | "leadingZeros" | "inferredTypes" | "nearMisses" | "mixedTimes" | "textOrder" | "unexpectedRate" | "unmatched" | "exactCopies" | "replays" | "versions" | "outOfOrder" | "idleKeyColumns";

export type FirstAudit = { by: Array<string>,
/**
 * What names a delivery, and what names an event.
 */
identities: [Array<string>, Array<string>], };

export type FirstSettings = {
/**
 * Keeps any row of a key.
 */
anyRow: Recipe,
/**
 * Keeps the best row of a key.
 */
bestRow: Recipe,
/**
 * The likeliest first. The last prefers the most complete row, so it suits any key.
 */
orderings: Array<OrderTerm>,
/**
 * Without its delay, which takes a pass over the rows.
 */
stream: Recipe,
/**
 * As `stream`, for a key whose latest row must win. Absent without an event time.
 */
latestStream?: Recipe,
/**
 * For rows that have no event time, or that every delay would lose.
 */
withoutWatermark: Recipe,
/**
 * A start for each way to cut batches.
 */
cuts: Cuts, audit: FirstAudit,
/**
 * A column of few values to measure rates by.
 */
group?: string, faults: FaultColumns, };

export type Fix = { label: string, change: RecipeChange, };

export type FolderKind = "files" | "delta";

/**
 * How a folder, or a zip archive, was read.
 */
export type FolderReport = {
/**
 * The table's folder, above its partitions, as the files' names spell it. Empty if they start below it.
 */
root: string, kind: FolderKind,
/**
 * The name of the archive that holds it.
 */
zip: string | null,
/**
 * From the outermost folder to the innermost.
 */
partitionColumns: Array<string>,
/**
 * How many partitions have a file that was read.
 */
partitions: number,
/**
 * Whether files lie in plain subfolders, which Spark enters only with `recursiveFileLookup`.
 */
recursive: boolean,
/**
 * Hidden, empty and stray files. A Delta table's log and removed files don't count.
 */
skippedFiles: number,
/**
 * The first 20 skipped files that are neither hidden nor empty, such as a README or another table.
 */
strayFiles: Array<string>, deltaVersion: number | null,
/**
 * Data files in a Delta table's folder that are no part of this version.
 */
removedFiles: number,
/**
 * Rows of live files that deletion vectors take out.
 */
deletedRows: number, };

export type FrameInfo = { line: number, use: FrameUse,
/**
 * The variable, function, view or table, or else empty.
 */
name: string,
/**
 * Whether it is assigned after the output, and nothing that is shown or written comes from it.
 */
isUnseen: boolean, };

export type FrameUse = "shown" | "written" | "assigned" | "returned" | "local" | "discarded";

export type FunctionInfo = { name: string, signature: string, meaning: string, family: string, };

export type GridOptions = { filter: RowFilter, order: RowOrder,
/**
 * Keeps the rows with a cell that holds this text, in any letter case. In a large table, a cell of a result's key.
 */
search: string,
/**
 * As `search`, but it may hold conditions: `order_id = 2024, note: late`. In the order `key`, each hit comes with
 * all the rows of its key.
 */
query?: string,
/**
 * Keeps the rows that this line of a result's code drops.
 */
line?: number, };

export type GridOverview = {
/**
 * How many rows a search found. Null without one.
 */
hitCount: number | null,
/**
 * Where the first of them stands in the grid.
 */
firstHit: number | null,
/**
 * The columns that a query names.
 */
searchedColumns: Array<string>,
/**
 * In the order `key`: the columns in which the first repeats differ from their key's first row, the most often
 * first. A large table has too many to read, and lists none.
 */
differingColumns: Array<string>, };

export type GridRow = { row: number, startsGroup: boolean,
/**
 * Whether a search found it. Other rows may be shown for sharing its key.
 */
isHit: boolean, cells: Array<string | null>,
/**
 * For a cell that differs within its key: how many UTF-16 units at its start are the same all the same.
 */
differsFrom: Array<number | null>, badges: Array<Badge>, };

export type Harm = { lostKeys: number, leakedRows: number, peakStateRows: number, };

export type Idleness = {
/**
 * The first few rows that come out in one case only.
 */
rows: Array<number>, rowCount: number, idle: Harm, busy: Harm, };

export type JoinAdvice = {
/**
 * The likeliest first. Empty if no values match.
 */
pairings: Array<Pairing>,
/**
 * Whether the first stands out. If not, ask the user.
 */
isSure: boolean, };

export type JoinKey = { values: Array<string | null>, leftCount: number, rightCount: number, joinedCount: number, leftRows: RowSet, rightRows: RowSet, };

export type JoinOptions = { keys: Array<string>,
/**
 * The right table's columns, where their names differ.
 */
rightKeys?: Array<string>, match?: KeyMatch, };

export type JoinReport = { relation: Relation, matchedKeys: number, left: JoinSide, right: JoinSide, innerRows: number, leftJoinRows: number,
/**
 * The inner join's rows when duplicates are dropped before or after it.
 */
deduplicated: Deduplicated,
/**
 * The keys that multiply rows, the most first.
 */
worstKeys: Array<JoinKey>, findings: Array<Finding>,
/**
 * The findings whose rows are the right table's.
 */
rightFindings: Array<FindingKind>, };

export type JoinSide = { rows: number, matchedRows: number, };

export type Keep = "first" | "latest";

export type KeyAdvice = {
/**
 * How many rows the counts are of: all of the table's, or a sample.
 */
countedRows: number,
/**
 * The table is too large to compare whole rows, so the first key and the first settings can't be run, and the
 * user must say what one record is. The counts are then of a sample, always.
 */
asksForKey: boolean,
/**
 * The first removes only copies, on the whole table. The others follow, the likeliest first.
 */
keys: Array<KeyCandidate>,
/**
 * The only columns in which a copy can differ from its original.
 */
deliveryColumns: Array<string>,
/**
 * Columns that could say which version of a record is the latest.
 */
orderBy: Array<ColumnCandidate>, eventTime: Array<ColumnCandidate>,
/**
 * What one record is in a known envelope, such as a Kafka dump or a Debezium change log.
 */
offers: Array<Offer>, firstSettings: FirstSettings, };

export type KeyCandidate = {
/**
 * Empty means every column.
 */
columns: Array<string>,
/**
 * Rows after the first of their key.
 */
duplicateRows: number, duplicateRate: number,
/**
 * With `asksForKey`, for the likeliest keys of advice that is not sampled: `duplicateRows` of the whole table.
 */
duplicateRowsInTable?: number,
/**
 * It seems to number deliveries, not records, so a replay would get a new value.
 */
perDelivery: boolean,
/**
 * Absent if all of `duplicateRows` are copies.
 */
differing?: Differing,
/**
 * Keeps the latest row of each key, where `differing` knows which that is.
 */
keepLatest?: Recipe, };

/**
 * Ways to make matching looser than Spark's, as `trim()` and `lower()` on each text key would.
 */
export type KeyMatch = { trim?: boolean, ignoreCase?: boolean, };

/**
 * How many keys have from `from` to `to` rows.
 */
export type KeySize = { from: number, to: number, keys: number, rows: RowSet, };

export type Lane = { batch: number, rows: number,
/**
 * Null until a row has moved it, or where the operator makes no use of it.
 */
lateCutoff: number | null, watermark: number | null, };

export type Language = "pyspark" | "sql";

export type LeftOut = { column: string, why: LeftOutReason, };

export type LeftOutReason = "onlyInInput" | "onlyInOutput" | "ignored" | "index" | "arbitrary" | "tooLarge";

export type LineCount = { line: number, rows: number,
/**
 * The rows that reach the line, where it has a step that can drop or add some.
 */
before?: number, };

/**
 * A count of lines, with the numbers of the first few, counted from 1.
 */
export type Lines = { count: number, first: Array<number>, };

export type ListEntry = PeriodRate | WorstKey | JoinKey;

/**
 * A page of a report's list.
 */
export type Listed = { entries: Array<ListEntry>,
/**
 * Of the whole list.
 */
count: number, };

export type Lookalikes = {
/**
 * How many keys would merge into others if outer spaces, letter case and Unicode form were ignored.
 */
keys: number,
/**
 * Two rows with such keys.
 */
example: [number, number] | null, };

/**
 * A verdict weighed against the business key: what a view draws.
 */
export type Mark = "kept" | "duplicate" | "processed" | "late" | "lost" | "leaked" | "filtered" | "deleted";

export type MarkedRows = { columns: Array<string>,
/**
 * Each cell as Spark casts it to a string.
 */
rows: Array<Array<string | null>>,
/**
 * The rows that the other output lacks: those that are missing in `expected`, and extra in `actual`.
 */
unmatched: Array<number>, };

export type MarkingInfo = { passed: boolean, outcome: MarkingOutcome,
/**
 * The solution's output for the given tables.
 */
expected: MarkedRows,
/**
 * The answer's, if it runs on them.
 */
actual?: MarkedRows,
/**
 * Up to the first on which the answer goes wrong.
 */
tried: Array<TriedVariants>, mistake?: AnswerMistake,
/**
 * None where the fault doesn't depend on rows.
 */
smallest?: Counterexample, error?: Failure, };

export type MarkingOptions = { language: Language, exercise: Exercise,
/**
 * Whether to try hidden variants of the tables too.
 */
hidden?: boolean, };

export type MarkingOutcome = "passed" | "wrong" | "error" | "unsupported";

export type Mistake = { kind: MistakeKind, text: string,
/**
 * The recipe that makes the mistake, where one can.
 */
recipe?: Recipe, };

export type MistakeKind = "noDedup" | "appended" | "missingKeyColumn" | "extraKeyColumn" | "keySpelling" | "nullKeys" | "ties" | "direction" | "textOrder" | "nullOrder" | "missingTieBreak" | "otherOrder" | "noOrder" | "missingStep" | "earlyDelete";

export type Need = { "kind": "unused" } | { "kind": "optional" } | { "kind": "required", "why": string };

export type NullKeys = "group" | "keep";

export type NullPlacement = "first" | "last";

export type Offer = {
/**
 * Such as "One event" or "Current state".
 */
name: string, detail: string, recipe: Recipe,
/**
 * Proved on the whole table. Such an offer is the first, and the first settings are made from it.
 */
removesOnlyCopies: boolean, };

export type OrderTerm = { column?: string,
/**
 * Orders by how many of these columns are not null. Empty means every column.
 */
completeness?: Array<string>, direction?: Direction, nulls?: NullPlacement, type?: ValueType, format?: ValueFormat, unreadable?: Unreadable, };

export type OtherTable = "processed" | "right";

export type OutputOptions = {
/**
 * Columns of the output to leave out, such as one that the job stamps with the time.
 */
ignore?: Array<string>, };

export type OutputReport = {
/**
 * Whether all five counts are 0.
 */
matches: boolean,
/**
 * The outcome in one sentence.
 */
verdict: string,
/**
 * Keys that should have a row in the output, and have none.
 */
lostKeys: number,
/**
 * A key's rows beyond those that it should have.
 */
leakedRows: number,
/**
 * Keys with an input row that should have lost. Any side of a tie is right.
 */
wrongSurvivors: number,
/**
 * Rows that are not in the input.
 */
foreignRows: number,
/**
 * Rows lacked by keys that should have several, and have only some.
 */
missingRows: number, expectedRows: number, outputRows: number,
/**
 * One for each count that is not 0.
 */
differences: Array<Difference>,
/**
 * Those that were run and give this very output, the likeliest first.
 */
mistakes: Array<Mistake>,
/**
 * By the output's names.
 */
comparedColumns: Array<string>, leftOut: Array<LeftOut>,
/**
 * Those that alone make most of the foreign rows foreign.
 */
differingColumns: Array<string>,
/**
 * Sentences on the columns that differ or were left out.
 */
notes: Array<string>, };

export type Page = {
/**
 * `"name"`, or one of the entries' figures. By default the worst come first.
 */
sortBy?: string, descending?: boolean,
/**
 * How many entries to pass over, and to give at most.
 */
start?: number, limit?: number, };

export type Pairing = { keys: Array<string>, rightKeys: Array<string>,
/**
 * The left rows that meet a right row.
 */
matchedRows: number, };

export type PartCounts = {
/**
 * Its path below the table's root.
 */
name: string, rowCount: number,
/**
 * Rows that repeat the key of an earlier row in their partition, or in their snapshot.
 */
duplicates: number,
/**
 * Other rows whose `recurringKey` is in an earlier one.
 */
recurring: number, rows: RowSet, };

/**
 * What a removal rate is measured over. Rows with a null day or group make a period of their own.
 */
export type Period = "batch" | { "day": string } | { "group": Array<string> };

export type PeriodRate = {
/**
 * The batch id, the day, or the group's values.
 */
period: Array<string | null>, rows: RowSet,
/**
 * The rows that pass the filter.
 */
rowsIn: number, rowsOut: number,
/**
 * The share removed.
 */
rate: number,
/**
 * With the decimals that show on which side of a limit it is: 10.04%, not "10%, above 10%".
 */
percent: string, outside: Side | null, };

/**
 * Times are milliseconds since 1970. A stream without event time has the order of arrival in their place.
 */
export type Picture = { hasTime: boolean,
/**
 * The times in view. A few rows far outside are left outside, so that they don't flatten the rest.
 */
times: [number, number],
/**
 * The span of batches in view. A row's lane is its batch plus how far into that batch it comes.
 */
span: [number, number],
/**
 * The batches in view, or evenly spaced ones among them.
 */
lanes: Array<Lane>, marks: Array<PictureMark>,
/**
 * For many rows: how many fall in each cell of a square grid, line by line from the top.
 */
density: Array<Array<number>> | null, };

export type PictureMark = { row: number, position: number, lane: number, time: number | null, mark: Mark,
/**
 * Its key, where there is room.
 */
label: string | null,
/**
 * How many rows it stands for.
 */
rows: number, };

/**
 * Where a part starts and ends, each as a line and a character in it, counted from 1.
 */
export type Place = { start: [number, number], end: [number, number], };

/**
 * Where an error lies, as far as that is known.
 */
export type Position = {
/**
 * Where it is not the call's own table.
 */
table?: OtherTable,
/**
 * Of several files, the one that could not be read.
 */
file?: string,
/**
 * Of a workbook. Its rows are the lines.
 */
sheet?: string,
/**
 * Of the file, from 1.
 */
line?: number,
/**
 * Of the table, from 0.
 */
row?: number, column?: string,
/**
 * The name of an argument that is not of its type.
 */
argument?: string,
/**
 * The path of a member of the recipe or the options, such as `stream.delay` or `computed.id`.
 */
setting?: string,
/**
 * The start and end of a part of an expression, in UTF-16 code units from 0.
 */
span?: [number, number],
/**
 * In the user's code. `span` then counts in that code.
 */
place?: Place,
/**
 * The table or the argument that code needs, and was not given.
 */
missing?: string, };

export type Preview = {
/**
 * As Spark SQL spells it, such as `DECIMAL(10,2)`.
 */
type: string,
/**
 * The columns that it reads.
 */
columns: Array<string>, rows: Array<PreviewRow>,
/**
 * For a condition: of the rows that `where` lets pass, those in which it is true.
 */
passingRows?: number, };

export type PreviewOptions = {
/**
 * The computed columns that the expression may use.
 */
computed?: ByName<string>,
/**
 * A row that this drops can't fail the preview. To preview a filter, give it here too.
 */
where?: string, readAs?: ByName<ValueOptions>,
/**
 * Whether it must be true or false, as in `where` and `deleteWhen`.
 */
condition?: boolean, };

export type PreviewRow = { row: number,
/**
 * One for each of `columns`.
 */
cells: Array<string | null>, value: string | null, };

export type Profile = {
/**
 * Those that are deduplicated: not filtered, or passed by for a null key. keys + exactCopies + versions = rows.
 */
rows: number, keys: number,
/**
 * Rows equal to an earlier row in every column.
 */
exactCopies: number,
/**
 * Other rows that repeat a key.
 */
versions: number, repeatedKeys: number,
/**
 * Columns that differ within a key, the most often first.
 */
varying: Array<Varying>, keySizes: Array<KeySize>, worstKeys: Array<WorstKey>,
/**
 * Equal stretches of the file, and of `timeColumn`.
 */
byPosition: Array<Stretch>, byTime: Array<Stretch>, timeColumn: string | null, };

export type ProgramOptions = { language: Language,
/**
 * How a stream's rows arrive. With it, a variable that the code never sets is a stream.
 */
stream?: StreamOptions,
/**
 * As `stream`, but only for code that says itself that it is a stream.
 */
ifStream?: StreamOptions,
/**
 * Values for the parameters of a function that is never called, and for widgets, each as a Python literal.
 */
arguments?: ByName<string>,
/**
 * The line whose frame is the output.
 */
output?: number,
/**
 * What `current_timestamp()` gives, in milliseconds from 1970.
 */
now?: number, };

export type Rate = {
/**
 * The rows that pass the filter.
 */
rowsIn: number, rowsOut: number,
/**
 * The share removed.
 */
rate: number,
/**
 * With the decimals that show on which side of a limit it is: 10.04%, not "10%, above 10%".
 */
percent: string, outside: Side | null, };

export type RateReport = { overall: Rate,
/**
 * In the order of their batch, day or values.
 */
periods: Array<PeriodRate>,
/**
 * Of all periods, also those not listed.
 */
periodCount: number, outsideCount: number, medianRate: number | null, medianPercent: string | null,
/**
 * How often a streaming `groupBy` emits a kept row again. `rowsOut` counts each kept row once, as exports do.
 */
emittedAgain: number, };

export type ReadOptions = {
/**
 * A label from the WHATWG Encoding standard, such as `windows-1252`. A BOM overrides it.
 */
encoding?: string, delimiter?: string,
/**
 * Whether the table's first line names its columns.
 */
header?: boolean,
/**
 * How many lines stand above the table.
 */
skipLines?: number,
/**
 * How many lines the header takes. The first gives the names, and the others are set aside.
 */
headerLines?: number,
/**
 * How many lines stand below the table, not counting blank ones at the file's end.
 */
footerLines?: number,
/**
 * Whether to add columns for rows that have more fields than the header.
 */
widen?: boolean,
/**
 * Whether to drop a space after each separator.
 */
spaceAfterDelimiter?: boolean,
/**
 * Whether a quote inside quotes is written `\"`, as Spark writes it, instead of `""`.
 */
backslashEscapes?: boolean, badRows?: BadRows,
/**
 * Whether to read comments, repeated headers and footers as rows, as Spark does, instead of setting them aside.
 */
keepNotes?: boolean,
/**
 * The list of rows inside a JSON object, as a JSON Pointer such as `/data`. With `""`, the object is a row.
 */
records?: string,
/**
 * The name of a workbook's sheet.
 */
sheet?: string,
/**
 * Of a folder or a zip, the part to read: a folder, a file, `shop/part-*`, or `shop/**` for all as one table.
 */
path?: string,
/**
 * Whether a formula that was saved without its value is an empty cell, instead of a question.
 */
emptyFormulas?: boolean,
/**
 * Options for single files, by name. They win over those above.
 */
files?: Record<string, ReadOptions>, };

/**
 * How one file was read.
 */
export type ReadReport = { name: string,
/**
 * Its `dt=2024-03-01/shop=a%2Fb` folders, as Spark spells them on disk.
 */
partition: string | null, format: FileFormat, rows: number, gzip: boolean,
/**
 * Null for binary formats.
 */
encoding: string | null, csv: CsvReport | null,
/**
 * Where the rows are a list inside a JSON object: that list, as the option of this name takes it.
 */
records: string | null,
/**
 * Of a workbook: the name of the sheet that was read. Lines are that sheet's rows.
 */
sheet: string | null, workbook?: WorkbookReport,
/**
 * Of several files: the table's columns that this one lacks, which are null in its rows.
 */
lackedColumns: Array<string>,
/**
 * Lines that held no row.
 */
blank: Lines,
/**
 * JSON records that are `null`. Each is a row of nulls.
 */
tombstones: Lines,
/**
 * Bad rows, and lines among the rows that are not data.
 */
setAside: Lines, };

/**
 * How a column was read.
 */
export type Reading = { column: string, type: ValueType,
/**
 * Null where the spelling leaves no choice, as with ISO dates.
 */
format: ValueFormat | null, };

export type Recipe = { version?: number, strategy: Strategy, computed?: ByName<string>,
/**
 * In Spark SQL. It comes first, and a row for which it is not true is filtered.
 */
where?: string,
/**
 * How expressions read the text columns that they compare with numbers or times. By default, as `orderBy` does.
 */
readAs?: ByName<ValueOptions>,
/**
 * Empty means every column.
 */
keys: Array<string>,
/**
 * What "the same record" means, where that differs from `keys`.
 */
businessKey?: Array<string>, match?: KeyMatch, nullKeys?: NullKeys, function?: WindowFunction, orderBy?: Array<OrderTerm>, keep?: Keep, timeout?: string, processedKeys?: Array<string>, nullSafe?: boolean, dedupeNew?: boolean, retention?: string,
/**
 * In Spark SQL. It comes last, and a survivor for which it is true is deleted.
 */
deleteWhen?: string, stream?: StreamOptions, expectedRate?: ExpectedRate, };

/**
 * Fields that replace the recipe's: `{ ...recipe, ...change }`.
 */
export type RecipeChange = { strategy?: Strategy, computed?: ByName<string>, where?: string, keys?: Array<string>, businessKey?: Array<string>, match?: KeyMatch, nullKeys?: NullKeys, function?: WindowFunction, orderBy?: Array<OrderTerm>, keep?: Keep, timeout?: string, processedKeys?: Array<string>, nullSafe?: boolean, dedupeNew?: boolean, retention?: string, deleteWhen?: string, stream?: StreamOptions, };

/**
 * Each value of `column` is in the column `key` of `table`.
 */
export type Reference = { column: string, table: string, key: string, };

/**
 * Left to right, among the keys that match.
 */
export type Relation = "1:1" | "1:n" | "n:1" | "n:m";

export type RowFilter = "all" | "repeated" | "disagree" | "kept" | "dropped" | "filtered" | "deleted" | "arbitrary" | "problems";

export type RowList = Uint32Array;

export type RowOrder = "file" | "key" | "arrival" | "emission";

/**
 * Where a row stands in a stream, and its key's stays in state.
 */
export type RowPlace = { row: number,
/**
 * The step at which it has just arrived.
 */
step: Step, position: number,
/**
 * Its batch, plus how far into that batch it comes.
 */
lane: number, time: number | null, life: Array<StateRow>, };

export type RowReason = { row: number, reason: string, };

/**
 * Names some rows, to open them from the report that it came in.
 */
export type RowSet = number;

export type RunInfo = { recipe: Recipe, summary: Summary, };

export type SafeDelay = {
/**
 * With it no row is late and no key expires before its last copy, however small the batches are.
 */
delay: string,
/**
 * False if a time is before 1970. The watermark starts there, so such a row is late at any delay.
 */
isEnough: boolean, };

export type Severity = "problem" | "warning" | "note";

export type Side = "below" | "above";

/**
 * Times here are milliseconds since 1970, for drawing.
 */
export type Snapshot = {
/**
 * The step asked for, moved into range.
 */
step: Step, batch: Batch,
/**
 * Positions in the order of arrival: of the batch's first row, and after the last row that is in.
 */
batchStart: number, arrivedRows: number, lastRow: number | null, soFar: Totals, removedRows: number,
/**
 * The watermark, or the retention's cut-off, and the row that set it.
 */
cutoff: Cutoff | null, delayMs: number | null,
/**
 * The first row's event time. Times on its day need no date.
 */
startTime: number | null,
/**
 * The first few entries: those that this batch changed, then the others.
 */
state: Array<StateRow>, stateRows: number, evictedRows: number, };

export type Spread = {
/**
 * In the order of their values. Plain subfolders stand in for them, and a table that has neither lists none.
 */
partitions: Array<PartCounts>,
/**
 * Those that have rows, partition by partition.
 */
files: Array<PartCounts>,
/**
 * What `recurring` goes by. No names stand for every column but those that date a partition.
 */
recurringKey: Array<string>,
/**
 * Whether the table is snapshots, so that recurring rows are no fault.
 */
snapshots: boolean, };

export type StateChange = "evicted" | "added" | "renewed" | "kept";

export type StateRow = { key: Array<string | null>, row: number, time: number | null, expires: number | null, fromBatch: number, evictedIn: number | null, change: StateChange, };

/**
 * The end of a batch or, with `rows`, the moment when that many of its rows are in and nothing is evicted yet.
 */
export type Step = { batch: number, rows?: number, };

export type Strategy = "dropDuplicatesWithinWatermark" | "dropDuplicates" | "window" | "fillGaps" | "groupByFirst" | "mapGroupsWithState" | "antiJoin";

export type StrategyControl = { "kind": "choice", label: string, options: Array<StrategyPreset>, } | { "kind": "toggle", label: string, setting: string, } | { "kind": "interval", label: string, setting: string, initial: string | null, unset: string | null, };

export type StrategyFit = { strategy: Strategy,
/**
 * Whether this is about running it on a stream.
 */
streaming: boolean, fit: Suitability, why: string,
/**
 * In shuffles, sorts, broadcasts and state.
 */
cost: string,
/**
 * What makes the recipe use it, where that needs no further choice.
 */
change: RecipeChange | null, };

export type StrategyForm = { label: string,
/**
 * What it keeps, in a sentence.
 */
summary: string, batch: Support, stream: Support, ordering: Need, watermark: Need,
/**
 * The table of processed ids. A stream can always start without one.
 */
processed: Need,
/**
 * Settings that are offered as strategies of their own, under their own labels. The first is the default.
 */
variants: Array<StrategyPreset>, controls: Array<StrategyControl>, };

export type StrategyPreset = { label: string, set: Partial<Recipe>,
/**
 * Whether it comes with an ordering, where that is optional.
 */
ordered: boolean,
/**
 * What a heading says of a recipe with this choice.
 */
note: string | null, };

export type StreamOptions = { batches: BatchCut, eventTime?: string,
/**
 * How to read `eventTime`.
 */
format?: ValueFormat, unreadable?: Unreadable, delay?: string, idleBatches?: boolean, };

export type StreamSource = "file" | "kafka";

export type Stretch = {
/**
 * Its first and last row number, or time.
 */
from: string, to: string, rowCount: number,
/**
 * Rows that repeat the key of an earlier row.
 */
duplicates: number, };

export type Suitability = "best" | "works" | "poor";

export type Summary = { rows: number,
/**
 * Rows by verdict. These seven add up to `rows`.
 */
kept: number, duplicate: number, superseded: number, processed: number, late: number, filtered: number, deleted: number, keys: number, repeatedKeys: number,
/**
 * Kept rows in whose place Spark could keep a different row.
 */
arbitraryRows: number,
/**
 * True if rows that tie were not compared, so that `arbitraryRows` counts exact copies too.
 */
tiesUncompared?: boolean,
/**
 * Business keys of which no row came out, and that the processed table doesn't hold.
 */
lostKeys: number,
/**
 * Emissions of a business key after its first.
 */
leakedRows: number,
/**
 * Anti-join: the distinct ids in the processed table, and how many of the keys matched one.
 */
processedIds?: number, matchedIds?: number,
/**
 * Streams: the count of batches, empty ones too, and the most rows that state held after one.
 */
batches?: number, peakStateRows?: number,
/**
 * Streams with a watermark: its delay, as it was read.
 */
delayMs?: number,
/**
 * How the ordering and time columns were read.
 */
readings: Array<Reading>, };

export type Support = { "kind": "offered" } | { "kind": "allowed" } | { "kind": "refused", "why": string };

export type TableInfo = { rowCount: number,
/**
 * The stored columns, then paths and computed columns.
 */
allColumns: Array<AnyColumnInfo>, files: Array<ReadReport>, folder?: FolderReport | null, isBareList: boolean, isLarge: boolean, };

/**
 * What is left out is taken from the table's own rows. An empty list promises nothing.
 */
export type TablePromises = {
/**
 * Columns that may be null, besides those that have a null.
 */
nullable?: Array<string>,
/**
 * Sets of columns in which no two rows are equal.
 */
unique?: Array<Array<string>>, dependencies?: Array<Dependency>, references?: Array<Reference>,
/**
 * Streams: how far a row's event time may lie behind the newest of earlier batches, such as "10 minutes".
 */
lateness?: string,
/**
 * Streams: how far apart the event times of a key's rows may lie.
 */
copiesWithin?: string, };

export type TextEdit = { span: [number, number], text: string, };

export type Totals = { emittedRows: number, lostKeys: number, leakedRows: number, filteredRows: number, deletedRows: number, };

export type TriedVariants = { kind: VariantKind, label: string, count: number, };

/**
 * What to do with a cell that is not of its column's type.
 */
export type Unreadable = "error" | "null";

/**
 * A wrong answer. It is named where a learner's code goes wrong in the same way.
 */
export type UsualMistake = { code: string, language: Language, name?: string,
/**
 * In Markdown.
 */
says: string, };

export type ValueFormat = "decimalPoint" | "decimalComma" | "unitsDecimalPoint" | "unitsDecimalComma" | "natural" | "version" | "hexadecimal" | "json" | "dayFirst" | "monthFirst" | "compactDate" | "epochSeconds" | "epochMilliseconds" | "epochMicroseconds" | "epochNanoseconds" | "epochMixed" | { "pattern": string };

/**
 * Overrides of what the column would decide.
 */
export type ValueOptions = { type?: ValueType, format?: ValueFormat, unreadable?: Unreadable, };

export type ValueType = "number" | "time" | "text";

export type VariantKind = "given" | "reordered" | "fewerRows" | "recombined" | "newValues" | "ties" | "copies" | "nulls" | "lateRows" | "lateCopies" | "longStream";

export type Varying = { column: string, keys: number, };

export type Verdict = "kept" | "duplicate" | "superseded" | "processed" | "late" | "filtered" | "deleted";

export type WindowFunction = "row_number" | "rank";

/**
 * What else a workbook holds, and where the table lies in its sheet, as for a CSV file.
 */
export type WorkbookReport = {
/**
 * The names of all its sheets of cells, hidden and empty ones too.
 */
sheets: Array<string>, header: boolean, skipLines: number, footerLines: number, notes: number,
/**
 * Those with a number of 16 to 21 digits that was saved without its last ones.
 */
roundedNumbers: Lines, };

export type WorstKey = { values: Array<string | null>, count: number, rows: RowSet, };
