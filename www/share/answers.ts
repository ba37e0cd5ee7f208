// Tells a learner's file of answers from data. It changes no Scene, so the store only passes it on.
export const ANSWERS_HEADING = "# Dedup Playground answers";

/** Room for a byte order mark, which an editor may add. */
const START = ANSWERS_HEADING.length + 3;

export const isAnswersFile = async (file: File): Promise<boolean> =>
  /\.(md|txt)$/i.test(file.name) && (await file.slice(0, START).text()).startsWith(ANSWERS_HEADING);

/** Fired at a store when answers are opened, with all the files that came together. */
export class AnswersOpened extends Event {
  constructor(readonly files: File[]) {
    super("answers");
  }
}
