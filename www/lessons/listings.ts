// The Spark code that a lesson shows for a recipe. The engine writes it, so it can't drift from the picture.
import type { Language, Result } from "../engine/index.js";
import type { Listings } from "../share/lesson-files.js";

/** A paragraph of imports or readers. */
const PREAMBLE = /^(from \S+ import |import |CREATE TEMPORARY VIEW |\w+ = spark\.read)/m;

/** An ending that changes nothing. */
const ENDING = /^df\.(show\(\)|writeStream\.outputMode\("append"\).*)$/m;

export async function listingsOf(result: Result): Promise<Listings> {
  const steps = async (language: Language): Promise<string> =>
    (await result.codeReport(language, { form: "short" })).text
      .split("\n\n")
      .filter((paragraph) => !PREAMBLE.test(paragraph))
      .join("\n\n")
      .replace(ENDING, "")
      .trim();
  return { pyspark: await steps("pyspark"), sql: result.recipe.stream ? undefined : await steps("sql") };
}
