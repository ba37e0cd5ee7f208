const hasFields = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !(value instanceof Blob);

/** Whether two values would be the same JSON, in any order of fields. A file equals only itself. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b || !hasFields(a) || !hasFields(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((field) => isSame(a[field], b[field]));
}
