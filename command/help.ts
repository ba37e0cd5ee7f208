import { flagName } from "../www/scene/command-line.js";
import { READ_FLAGS } from "./read-flags.js";

const readFlags = Object.entries(READ_FLAGS).map(([option, [value, meaning]]) => {
  const name = flagName(option, "input");
  return `  ${(value ? `--${name} ${value}` : `--[no-]${name}`).padEnd(30)}${meaning}`;
});

export const HELP = `Usage:
  dedup-playground check PATH... [--recipe FILE] [--output PATH] [options]
  dedup-playground [PORT]

"check" reads files, folders, zips, Delta tables and workbooks as one table, and
says which rows Spark would remove. Without a recipe it reports copies and likely
keys. "-" is standard input. Nothing leaves this machine.

Without "check", it serves the playground on 127.0.0.1, at port 8080 or a free one.

Options:
  --recipe FILE                 The job, as the page's Export view saves it
  --key COLUMN                  In place of a recipe: keep any one row of each key
  --output PATH                 What a job wrote, to compare with the right answer
  --ignore COLUMN               Leave a column out of that comparison
  --processed PATH              For an anti-join: the ids that were already processed
  --format text|json|markdown   The report's form. By default, text
  -h, --help                    Show this
  --version                     Show the version

  Repeat --key, --output, --ignore or --processed to give several.

How to read the files. Where that is in doubt, the command prints the flags to add:
${readFlags.join("\n")}

  For the other tables, write --output-sheet, --no-processed-header and so on.

Exit status:
  0  Every check holds
  1  There are no rows, the rate leaves the recipe's expectedRate, or the output differs
  2  It could not check

Examples:
  dedup-playground check orders.csv
  dedup-playground check orders/ --recipe orders-recipe.json --output deduplicated/
  dedup-playground check orders.xlsx --sheet March --key order_id --format markdown
`;
