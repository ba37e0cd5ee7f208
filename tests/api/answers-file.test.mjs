// What a learner hands in reads back as it was written, whatever their name and code hold.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pageModules } from "./page-modules.mjs";

const { isAnswersFile, readAnswers, writeAnswers } = await pageModules("lessons/answers-file.ts", "share/answers.ts");

const CODE = [
  "SELECT `a b` FROM t",
  'def f():\n\tx = """\n```\n## Another\n- Result: passed\n````\n"""',
  "\n  indented &amp; <b>\\n\n~~~",
];

test("names, titles and code stay text", async () => {
  const answers = CODE.map((text, at) => ({
    title: `[${at}](x) *a* _b_ \\ #`,
    key: `Week <${at}>: \`c\`/0/12`,
    result: "not passed",
    effort: "1 submission, 0 hints",
    code: { language: at === 0 ? "sql" : "pyspark", text },
  }));
  const handedIn = { name: "<img> **Zoë** & ![co](x)", saved: "2027-01-09 10:00 UTC", answers };
  const text = writeAnswers(handedIn);
  assert.deepEqual(readAnswers(text, "a.md"), handedIn);
  assert.deepEqual(readAnswers(text.replaceAll("\n", "\r\n"), "a.md"), handedIn);
  assert.ok(await isAnswersFile(new File([`\ufeff${text}`], "a.md")));
  assert.ok(!(await isAnswersFile(new File(["# Notes"], "a.md"))));
});

test("a name takes one line, and a file that was cut short says so", () => {
  const answers = [{ title: "T", key: "t/0", result: "passed", effort: "", code: { language: "sql", text: "x" } }];
  const text = writeAnswers({ name: "Ann\n## Lee", answers });
  assert.equal(readAnswers(text, "a.md").name, "Ann ## Lee");
  assert.throws(() => readAnswers(text.slice(0, 50), "a.md"), { code: "damaged", message: "a.md holds no answers." });
});
