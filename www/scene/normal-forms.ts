// The usual computed columns, which take one click.

export interface Form {
  label: string;
  /** Ends the new column's name. */
  suffix: string;
  isForTimes?: true;
  write(column: string): string;
}

export const FORMS: Form[] = [
  { label: "trimmed and lower-cased", suffix: "clean", write: (column) => `lower(trim(${column}))` },
  { label: "digits only", suffix: "digits", write: (column) => `regexp_replace(${column}, '[^0-9]', '')` },
  { label: "the day", suffix: "day", isForTimes: true, write: (column) => `to_date(${column})` },
];
