// The usual computed columns, which take one click.

export interface Form {
  label: string;
  /** Ends the new column's name. */
  suffix: string;
  isForTimes?: true;
  write(column: string): string;
}

/** Values of which nothing is left are missing ones, and not one key that they all share. */
const unlessEmpty = (text: string): string => `nullif(${text}, '')`;

export const FORMS: Form[] = [
  { label: "trimmed and lower-cased", suffix: "clean", write: (column) => unlessEmpty(`lower(trim(${column}))`) },
  { label: "digits only", suffix: "digits", write: (column) => unlessEmpty(`regexp_replace(${column}, '[^0-9]', '')`) },
  { label: "the day", suffix: "day", isForTimes: true, write: (column) => `to_date(${column})` },
];
