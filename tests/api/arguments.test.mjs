// Each call is made well, and then with each of its arguments, and each member of those, replaced by bad values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DedupError, markAnswer, open, runCode, tryCode } from "dedup-playground";

const csv = (rows) => {
  const row = (_, n) => `${n % 3},e${n % 7},${n},2024-03-01 10:${String((n * 7) % 60).padStart(2, "0")}:00`;
  return new Blob([`batch,id,amount,at\n${Array.from({ length: rows }, row).join("\n")}`]);
};
const stream = { batches: { rows: 4 }, eventTime: "at", delay: "5 minutes", idleBatches: true };
const streaming = { strategy: "dropDuplicatesWithinWatermark", keys: ["id"], stream };
const expectedRate = { min: 0, max: 0.5, per: { day: "at" } };
const latest = { version: 1, strategy: "window", keys: ["id"], orderBy: [{ column: "at", direction: "desc" }] };

const SQL = "SELECT * FROM events QUALIFY row_number() OVER (PARTITION BY id ORDER BY at) = 1";

async function handles(rows) {
  const table = await open(csv(rows));
  const [result, batchResult] = await Promise.all([table.run(streaming), table.run(latest)]);
  const code = await runCode(SQL, { language: "sql", tables: { table } });
  return {
    table,
    result,
    batchResult,
    code,
    grid: await table.grid([result]),
    report: await result.compareOutput(table),
  };
}

const own = await handles(20);
const { table, result } = own;
const closed = await handles(20);
await closed.table.close();

const cycle = {};
cycle.self = cycle;
const BAD = [
  ...[undefined, null, true, "", "1", "x", [], [null], {}, { x: 1 }, () => 1, Symbol("x"), 1n, cycle],
  ...[0, -1, 0.5, 20, 21, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 53, 1e300, -1e300, Infinity, NaN],
];
const HANDLES = [own, closed, await handles(0), await handles(90)].flatMap(Object.values);

const options = { signal: new AbortController().signal, onProgress() {} };
const audit = { by: ["batch"], keys: ["id"], amount: "amount" };
const [{ rows: rowSet, examples }] = own.report.differences;
const changes = [
  { kind: "set", row: 1, column: "id", value: "x" },
  { kind: "setTime", row: 1, column: "at", time: 0, format: "epochSeconds" },
  { kind: "add", row: 1 },
  { kind: "move", row: 1, to: 2, carry: ["batch"] },
  { kind: "delete", row: 1 },
  { kind: "fault", fault: "lateArrivals", seed: 1, key: "id", stream },
];
const read = { delimiter: ",", encoding: "utf-8", skipLines: 0, headerLines: 1, footerLines: 0, files: { a: {} } };

/** By handle and method: lists of good arguments. */
const CALLS = {
  module: {
    open: [[csv(5), { ...read, ...options }], [[{ name: "a", data: csv(5) }]]],
    runCode: [[SQL, { language: "sql", tables: { table }, arguments: { a: "1" }, output: 1, now: 0, ...options }]],
    markAnswer: [[SQL, { language: "sql", exercise: { solution: { sql: SQL } }, tables: { table }, hidden: false }]],
    tryCode: [["df.dropDuplicates().writeStream.start()", { language: "pyspark", tables: { table }, stream }]],
  },
  code: {
    ...Object.fromEntries(["output", "outputTable", "lines", "findings"].map((name) => [name, [[options]]])),
    exportOutput: [[{ format: "csv", ...options }]],
    findingRows: [[0, options]],
  },
  table: {
    run: [
      [{ ...latest, expectedRate, match: { trim: true } }, options],
      [streaming],
      [{ ...streaming, stream: { ...stream, batches: { arrivalTime: "at", every: "1 minute" } } }],
      [{ strategy: "antiJoin", keys: ["id"], processedKeys: ["id"] }, { processed: table }],
    ],
    audit: [[audit, options]],
    auditReport: [[audit, { limit: 1, start: 1, sortBy: "replays", descending: true }]],
    auditCode: [[audit, "sql", { form: "job" }]],
    auditCodeReport: [[audit, "pyspark", options]],
    advise: [[{ sample: true }]],
    adviseJoin: [[table, options]],
    checkJoin: [[table, { keys: ["id"], rightKeys: ["id"] }, options]],
    grid: [[[result], { filter: "all", order: "file", search: "e", query: "id: e" }, options]],
    edit: [[changes, options]],
    derive: [[{ computed: { twice: "amount" }, where: "amount > 1" }, options]],
    preview: [["twice > 1", { computed: { twice: "amount" }, condition: true, ...options }]],
    functions: [[{ forCode: true, ...options }]],
    setAsideRows: [[]],
    guessColumns: [[options]],
    safeDelay: [[streaming, options]],
  },
  result: {
    ...Object.fromEntries(
      ["keptRows", "lookalikes", "check", "batches", "diagnose", "delayRange"].map((name) => [name, [[options]]]),
    ),
    ...Object.fromEntries(
      ["explain", "emittedRows", "place", "nextProblem", "stateSizes"].map((name) => [name, [[1, options]]]),
    ),
    rates: [[expectedRate, options]],
    compareOutput: [[table, { ignore: ["amount"], ...options }]],
    snapshot: [
      [
        { batch: 1, rows: 1 },
        { leader: result, listed: 5 },
      ],
      [{ batch: 99 }, { leader: result }],
    ],
    tryDelay: [["1 minute", options]],
    adviseDelay: [[{ resolution: "1 minute" }]],
    picture: [[[0, 2], options]],
    export: [[{ format: "csv", rows: "kept", computed: true, delimiter: ";" }]],
    formulaCells: [["kept", { computed: true, delimiter: ";", ...options }]],
    code: [["pyspark", { form: "job" }]],
    codeReport: [["pyspark", options]],
  },
  grid: { window: [[[0, 5], [0, 2], { first: [1] }]], indexOf: [[1]], overview: [[options]] },
  report: {
    grid: [[rowSet, options]],
    list: [[{ sortBy: "name", start: 1, limit: 2 }]],
    reason: [[rowSet, examples[0].row, options]],
  },
};

/** Copies of `value` in which one part is bad, each with the path of that part. */
function* spoilt(value, path) {
  for (const [name, member] of Object.entries(value)) {
    const replaced = (other) => Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [name]: other });
    const others = HANDLES.includes(member) ? [...BAD, ...HANDLES] : BAD;
    for (const [index, other] of others.entries()) yield [replaced(other), `${path}.${name} = bad[${index}]`];
    if (member?.constructor !== Object && !Array.isArray(member)) continue;
    for (const [other, inner] of spoilt(member, `${path}.${name}`)) yield [replaced(other), inner];
  }
}

/** A call may answer or refuse. It may not throw at once, fail in another way, or stop the engine. */
async function fault(target, method, args) {
  const answer = target[method](...args);
  try {
    return void (await (await answer)?.close?.());
  } catch (error) {
    return error instanceof DedupError && !["crashed", "out-of-memory"].includes(error.code) ? undefined : `${error}`;
  }
}

for (const [kind, methods] of Object.entries(CALLS)) {
  const target = own[kind] ?? { markAnswer, open, runCode, tryCode };
  const peers = HANDLES.filter((handle) => handle.constructor === target.constructor);

  test(`every call of ${kind} answers or refuses, whatever its arguments`, { timeout: 120_000 }, async () => {
    const all = kind === "module" ? Object.keys(target) : Object.getOwnPropertyNames(target.constructor.prototype);
    assert.deepEqual(
      Object.keys(methods).sort(),
      all.filter((name) => !["constructor", "close", "column"].includes(name)).sort(),
    );
    const faults = [];
    for (const [method, lists] of Object.entries(methods)) {
      for (const good of lists) {
        await target[method](...good);
        for (const [args, path] of spoilt(good, method)) faults.push([path, await fault(target, method, args)]);
        for (const [index, peer] of peers.entries())
          faults.push([`${method} of peer ${index}`, await fault(peer, method, good)]);
      }
    }
    assert.deepEqual(
      faults.filter(([, error]) => error).map((found) => found.join(": ")),
      [],
    );
  });
}

test("a bad argument is named, with the member at fault and what was expected", async () => {
  const term = { column: "at", direction: "down" };
  for (const [call, code, message] of [
    [
      () => table.run({ ...latest, oderBy: [] }),
      "invalid-recipe",
      /^Invalid recipe: unknown field `oderBy`.*`orderBy`/,
    ],
    [() => table.run({ ...latest, orderBy: [term] }), "invalid-recipe", /at orderBy\[0\]\.direction: .*`down`.*`desc`/],
    [() => table.run({ ...latest, keys: "id" }), "invalid-recipe", /at keys: expected an array, not "id"/],
    [() => table.run({ strategy: "window" }), "invalid-recipe", /missing field `keys`/],
    [() => result.explain(-1), "invalid-argument", /^Invalid row: expected a whole number from 0/],
    [() => result.explain(20), "invalid-argument", /There is no row 20/],
    [
      () => table.edit([changes[0], { kind: "delete", row: -1 }]),
      "invalid-argument",
      /at \[1\]\.row: expected a whole/,
    ],
    [() => table.edit([{ kind: "add", row: NaN }]), "invalid-argument", /"row" is NaN/],
    [() => open(csv(5), { files: { a: { header: 1 } } }), "invalid-argument", /at files\.a\.header: expected true/],
    [() => result.keptRows({ onProgress: true }), "invalid-argument", /onProgress must be a function/],
    [() => closed.result.keptRows(), "closed", /closed/],
  ])
    await assert.rejects(call, { code, message });
  const another = await (await open(csv(20))).run(streaming);
  await assert.rejects(result.snapshot({ batch: 0 }, { leader: another }), /same table/);
});

test("undefined members are left out, and a proxy is as good as its object", async () => {
  const recipe = new Proxy({ ...latest, stream: undefined, unknown: undefined }, {});
  assert.deepEqual((await table.run(recipe)).recipe, own.batchResult.recipe);
});

test("the client finds a column by the engine's rule", async () => {
  const table = await open(new Blob(['{"id": 1, "ID": 2, "Città": 3, "a b": {"c.d": 4}}']));
  for (const name of ["id", "ID", "Id", " CITTÀ ", "`città`", "a b.c.d", "`A B`.`c.d`", "a", ""]) {
    const ordered = table.run({ strategy: "window", keys: [], orderBy: [{ column: name }] });
    const read = await ordered.then(
      ({ summary }) => summary.readings[0].column,
      (error) => assert.equal(error.code, "unknown-column"),
    );
    assert.equal(table.column(name)?.name, read, name);
  }
});

test("computed columns keep their order", async () => {
  const derived = await table.derive({ computed: { z: "id", a: "z" } });
  assert.deepEqual(derived.allColumns.map(({ name }) => name).slice(-2), ["z", "a"]);
});

test("an error has its position, and a summary without the advice that its choices stand for", async () => {
  const failure = (work) => work.then(assert.fail, (error) => error);
  const files = [
    { name: "a.csv", data: csv(5) },
    { name: "b.csv", data: new Blob(["id,v\nA,1\nB,2,3\nC,4\n"]) },
  ];
  const badRow = await failure(open(files));
  assert.deepEqual([badRow.position, badRow.file, badRow.excerpt.line], [{ file: "b.csv", line: 3 }, "b.csv", 3]);

  const edited = await table.edit([{ kind: "set", row: 2, column: "at", value: "soon" }]);
  const unreadable = await failure(edited.run(latest));
  assert.deepEqual(unreadable.position, { row: 2, column: "at" });
  assert.equal(
    unreadable.message,
    `${unreadable.summary} Fix the data, or set unreadable to "null", or its type to "text".`,
  );
  const batches = { arrivalTime: "at", every: "1 minute" };
  const unplaced = await failure(edited.run({ strategy: "dropDuplicates", keys: ["id"], stream: { batches } }));
  assert.deepEqual([unplaced.choices, unplaced.message], [[], `${unreadable.summary} Fix the data.`]);

  const unpaired = await failure(
    table.run({ strategy: "antiJoin", keys: ["id"], processedKeys: ["x"] }, { processed: table }),
  );
  assert.deepEqual(unpaired.position, { table: "processed", column: "x", setting: "processedKeys" });
  assert.match(unpaired.message, /^In the table of processed ids: There is no column "x"/);
});
