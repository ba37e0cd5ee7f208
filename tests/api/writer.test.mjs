// Whatever is written, saved and opened shows what its author saw.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, openAsBlob, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pageModules } from "./page-modules.mjs";

const page = await pageModules(
  ...["code", "example", "lesson", "scene", "settings", "store"].map((name) => `scene/${name}.ts`),
  ...["lesson-files", "link", "opening", "picked"].map((name) => `share/${name}.ts`),
  ...["draft", "page-step", "writer"].map((name) => `lessons/writer/${name}.ts`),
);

async function settled(store) {
  while (store.isStale) await once(store, "change");
}

async function open(store, ...files) {
  await page.openFiles(store, files, () => false);
  await settled(store);
}

async function newPage(t) {
  const store = new page.Store(page.example);
  t.after(() => store.close());
  await settled(store);
  return store;
}

async function newWriter(t) {
  sessionStorage.clear();
  const store = await newPage(t);
  return { store, writer: new page.Writer(store) };
}

const folder = new URL("../../www/public/lessons/", import.meta.url);
const builtIn = (name) => page.parseLesson(JSON.parse(readFileSync(new URL(name, folder), "utf8")));
const plain = (value) => JSON.parse(JSON.stringify(value));

async function tableOf(source) {
  const bytes = source && (await new Blob(source.files ?? [source.text]).bytes());
  return source && [source.name, bytes.toBase64(), source.read, source.changes];
}

/** What is on the screen: the tables, the settings as the engine took them, and what it made of them. */
async function screenOf({ scene, shown, problem }) {
  const { data, code, businessKey, audit, view, streaming, rows, step, selectedRow, language, check } = scene;
  return plain({
    tables: await Promise.all([data, ...((code && scene.tables) ?? []).map(({ source }) => source)].map(tableOf)),
    settings: { code, businessKey, audit, view, streaming, rows, step, selectedRow, language, check },
    outcomes: shown.outcomes.map(({ result, error }) => [result?.recipe, result?.summary, error?.message]),
    errors: [problem?.error.message, shown.ran?.error?.message],
  });
}

const HEADER = "order_id,status,amount,updated_at,msg_id,consumer\n";
const rowsOf = (mark, ids) =>
  HEADER +
  ids.map((id, at) => `${id},${at % 2 ? "paid" : mark},${at},2024-03-01 10:0${at}:00,m${at % 3},web\n`).join("");
const TABLES = [
  ["january.csv", rowsOf("first-table", ["A", "B", "A", "", "C", ""])],
  ["january.csv", rowsOf("second-table", ["A", "A", "a", "B"])],
  ["latin.csv", Buffer.from(rowsOf("café", ["A", "B", "B"]), "latin1"), { encoding: "windows-1252" }],
];
const CODE = [
  { language: "sql", text: "SELECT DISTINCT order_id FROM orders" },
  { language: "pyspark", text: 'spark.table("orders").dropDuplicates(["msg_id"]).show()' },
];

/** Each sets or clears something, as a control does. */
const SETTINGS = [
  (scene, pick) => ({ businessKey: pick([undefined, ["order_id"], ["msg_id"]]) }),
  (scene, pick) => page.withKeys(scene, pick([[], ["order_id"], ["msg_id"], ["order_id", "status"]])),
  (scene, pick) => ((where) => page.withRecipes(scene, () => ({ where })))(pick([undefined, "status = 'paid'"])),
  (scene, pick) => ((nullKeys) => page.withRecipes(scene, () => ({ nullKeys })))(pick([undefined, "keep"])),
  (scene) => ({ recipes: [...scene.recipes.slice(0, 4), page.recipeFrom(scene, { strategy: "dropDuplicates" })] }),
  (scene, pick) => page.withView(scene, pick(["compare", "stream", "audit", "check", "export"])),
  (scene, pick) => ({ selectedRow: pick([undefined, 0, 2]), step: pick([page.LAST_STEP, { batch: 1 }]) }),
  (scene, pick) => ({ rows: { ...scene.rows, search: pick(["", "paid"]) } }),
  (scene, pick) => ({ data: { ...scene.data, changes: pick([undefined, [{ kind: "delete", row: 1 }]]) } }),
  (scene, pick) => page.withCode(scene, pick(CODE)),
  (scene, pick) => ({ code: undefined, language: pick([undefined, "sql"]) }),
];

async function writeAtRandom(t, seed) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (items) => items[below(items.length)];
  const { store, writer } = await newWriter(t);
  /** The plain model: each step's words, and the screen that its author saw. */
  const [steps, removed] = [[], []];
  const changePage = async () => {
    const [name, rows, read] = pick(TABLES);
    const data = { ...page.sourceOf([new File([rows], name)]), read };
    const kind = below(10);
    if (kind === 0) store.undo();
    else if (kind < 3) store.show(page.withData(store.scene, data), { fit: true });
    else store.update(pick(SETTINGS)(store.scene, pick));
    await settled(store);
  };
  const type = async () => {
    const [text, ask] = [`Step *${below(1000)}*`, pick([undefined, "survivors"])];
    writer.type({ text, asks: ask ?? "nothing" });
    return { text, ask, screen: await screenOf(store) };
  };
  const add = async () => {
    const { scene } = store;
    steps.push(await type());
    await writer.addStep();
    assert.equal(store.scene, scene, "adding a step leaves the page alone");
  };
  const edit = async (at) => {
    const before = await screenOf(store);
    await writer.edit(writer.draft.steps[at].key);
    await settled(store);
    assert.deepEqual(await screenOf(store), steps[at].screen);
    assert.ok(page.isOnPage(writer.edited, store));
    await changePage();
    const [typed, takesPage] = [await type(), below(2) === 0];
    if (takesPage) await writer.takePage();
    steps[at] = takesPage ? typed : { ...typed, screen: steps[at].screen };
    writer.done();
    await settled(store);
    assert.deepEqual(await screenOf(store), before);
  };
  const move = (from, to = below(steps.length)) => {
    writer.move(from, to);
    steps.splice(to, 0, ...steps.splice(from, 1));
  };
  const remove = (at) => {
    writer.remove(at);
    removed.push([at, ...steps.splice(at, 1)]);
  };
  const bringBack = () => {
    writer.undoRemoval();
    for (const [at, step] of removed.splice(-1)) steps.splice(at, 0, step);
  };
  for (let turn = 0; turn < 14; turn++) {
    for (let changes = below(4); changes > 0; changes--) await changePage();
    await (steps.length === 0 ? add() : pick([add, add, add, edit, move, remove, bringBack])(below(steps.length)));
  }
  // The last step is only typed.
  steps.push(await type());
  return { writer, steps };
}

async function assertShows(store, steps) {
  const { lesson } = store.scene;
  assert.equal(lesson.steps.length, steps.length);
  for (const [at, step] of steps.entries()) {
    page.openLesson(store, lesson, at);
    await settled(store);
    const { text, ask } = lesson.steps[at];
    assert.deepEqual({ text, ask, screen: await screenOf(store) }, step);
  }
}

for (let seed = 1; seed <= Number(process.env.WRITER_SEEDS ?? 12); seed++)
  test(`a lesson written at random shows what its author saw (seed ${seed})`, async (t) => {
    const { writer, steps } = await writeAtRandom(t, seed * 7919);
    const file = await writer.save();
    const json = await file.text();
    for (const mark of ["first-table,0", "second-table,0", "o-1006"]) assert.ok(json.split(mark).length <= 2, mark);

    const reader = await newPage(t);
    await open(reader, file);
    await assertShows(reader, steps);
    reader.show(await page.sceneIn(await page.fragmentOf(reader.scene)));
    await assertShows(reader, steps);

    // After a reload the draft lacks only its files' rows, which the saved lesson has.
    assert.doesNotMatch(Object.values({ ...sessionStorage }).join(), /first-table|second-table/);
    const reloaded = new page.Writer(reader);
    await reloaded.preview();
    await assertShows(reader, steps);
  });

test("each built-in lesson can be edited, and saves as it was", async (t) => {
  const { writer } = await newWriter(t);
  const stepsOf = (lesson) =>
    lesson.steps.map(({ text, ask, answer, showsCode }, at) =>
      plain([text, ask, answer, showsCode, { ...page.sceneAt(lesson, at), lesson: undefined }]),
    );
  for (const name of readdirSync(folder).filter((name) => name !== "index.json")) {
    const lesson = builtIn(name);
    writer.startFrom(lesson);
    assert.deepEqual(stepsOf(await page.readLesson(await writer.save())), stepsOf(lesson), name);
  }
});

test("an exercise's learner gets its tables, and neither its solution nor its author's settings", async (t) => {
  const { store, writer } = await newWriter(t);
  const solution = "SELECT * FROM orders ANTI JOIN processed USING (order_id)";
  store.update(page.withCode(store.scene, { language: "sql", text: solution }));
  writer.type({ text: "Only new orders", asks: "code", exercise: { solution: { pyspark: " " }, hints: ["", "Join"] } });
  const lesson = await page.readLesson(await writer.save());
  assert.deepEqual(lesson.steps[0].ask, { code: { solution: { sql: solution }, hints: ["Join"] } });
  const scene = { ...page.sceneAt(lesson, 0), lesson: undefined };
  assert.deepEqual([scene.recipes, scene.tables.map(({ name }) => name)], [[], ["processed"]]);
  assert.doesNotMatch(JSON.stringify(scene), /ANTI JOIN/);
});

test("an exercise opens for editing with its solution in the editor, and takes another", async (t) => {
  const { store, writer } = await newWriter(t);
  writer.startFrom(builtIn("exercise-bounded-stream.json"));
  const [{ key, exercise }] = writer.draft.steps;
  await writer.edit(key);
  await settled(store);
  assert.deepEqual([store.scene.code.text, page.isOnPage(writer.edited, store)], [exercise.solution.pyspark, true]);
  const pyspark = `# Reworded\n${exercise.solution.pyspark}`;
  store.type({ code: { ...store.scene.code, text: pyspark } });
  assert.equal(page.isOnPage(writer.edited, store), false);
  await writer.takePage();
  const { steps } = await page.readLesson(await writer.save());
  assert.deepEqual(steps[0].ask.code, { ...exercise, solution: { pyspark } });
});

test("a step without recipes opens for editing with no change to ask about", async (t) => {
  const { store, writer } = await newWriter(t);
  writer.startFrom(builtIn("not-in-nulls.json"));
  await writer.edit(writer.draft.steps[0].key);
  await settled(store);
  assert.deepEqual([writer.hasPageChanges, writer.hasUnsavedWork], [false, false]);
  store.type({ code: { ...store.scene.code, text: "SELECT * FROM today" } });
  assert.equal(writer.hasPageChanges, true);
});

test("a reload keeps a draft's pasted rows", async (t) => {
  const { store, writer } = await newWriter(t);
  await open(store, page.pastedFile(TABLES[0][1]));
  writer.type({ text: "Pasted" });
  await writer.addStep();
  const reloaded = new page.Writer(await newPage(t));
  assert.match(await (await reloaded.save()).text(), /first-table/);
});

test("another draft waits until the unsaved one is saved or discarded", async (t) => {
  const { writer } = await newWriter(t);
  writer.type({ text: "Half a thought" });
  writer.start(page.EMPTY);
  assert.deepEqual([writer.draft.next.text, writer.waiting], ["Half a thought", page.EMPTY]);
  await writer.save();
  writer.start(page.EMPTY);
  assert.deepEqual([writer.draft, writer.waiting], [page.EMPTY, undefined]);
});

test("a step keeps its rows when their file changes on disk", async (t) => {
  const { store, writer } = await newWriter(t);
  const path = join(mkdtempSync(join(tmpdir(), "writer-")), "orders.csv");
  t.after(() => rmSync(join(path, ".."), { recursive: true }));
  writeFileSync(path, TABLES[0][1]);
  await open(store, new File([await openAsBlob(path)], "orders.csv"));
  writer.type({ text: "Before" });
  await writer.addStep();
  writeFileSync(path, TABLES[1][1]);
  assert.match(await (await writer.save()).text(), /first-table/);
});

test("Open takes a lesson as large as Save writes, and no lesson opens as a table", async (t) => {
  const store = await newPage(t);
  const lessonWith = (text) => ({
    title: "Large",
    scene: page.sceneOf({ data: { name: "large.csv", text }, recipes: [{ strategy: "dropDuplicates", keys: [] }] }),
    steps: [{ text: "Look" }],
  });
  const large = await page.lessonFile(lessonWith(`id\n${`${"x".repeat(2 ** 16)}\n`.repeat(150)}`));
  await open(store, new File([large], "large.json"), new File(["SELECT 1"], "beside.sql"));
  assert.deepEqual([store.scene.lesson.title, store.shown.table.rowCount], ["Large", 150]);
  // Quotes take twice the room in JSON.
  const quotes = lessonWith('"'.repeat(page.LARGEST_LESSON / 2));
  await assert.rejects(page.lessonFile(quotes), /takes 33 MiB, and a lesson can hold 32/);

  const small = lessonWith("id\n1\n");
  const broken = [
    [JSON.stringify(quotes), /takes 33 MiB/],
    [large.slice(0, 6 << 20), /damaged or cut short/],
    [`${JSON.stringify(small, null, 2)},`, /damaged or cut short/],
    [JSON.stringify({ ...small, steps: undefined }), /lesson.steps is missing/],
    [JSON.stringify({ version: 1, ...small, scene: undefined }), /lesson.scene is missing/],
    [JSON.stringify({ ...small, steps: [{ text: "", unset: ["data"] }] }), /unset\[0\] must be one of/],
    [JSON.stringify({ ...small, scene: { data: { name: "a.csv", sameAs: 3 } } }), /none has that tableId/],
  ];
  for (const [json, message] of broken) {
    await open(store, new File([json], "broken.json"));
    assert.match(store.problem.error.message, message);
  }
  assert.equal(store.scene.lesson.title, "Large");

  await open(store, new File([`${JSON.stringify(small)}\n`.repeat(3)], "lessons.jsonl"));
  assert.equal(store.shown.table.rowCount, 3, "JSON Lines are data, whatever they hold");
});

test("a business key holds for a strategy that was added after it", async (t) => {
  const store = await newPage(t);
  const added = { ...page.recipeFrom(store.scene, { strategy: "dropDuplicates" }), keys: ["msg_id"] };
  store.update({ businessKey: ["order_id"], recipes: [added] });
  await settled(store);
  assert.deepEqual(store.shown.results[0].recipe.businessKey, ["order_id"]);
});
