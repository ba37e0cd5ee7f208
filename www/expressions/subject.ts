import type { Condition, Setting } from "../scene/expressions.js";

/** What the editor is open on. A computed column without a name is a new one. */
export interface Subject {
  kind: "computed" | Condition;
  name?: string;
}

export const settingOf = ({ kind, name = "" }: Subject): Setting => (kind === "computed" ? `computed.${name}` : kind);

interface Wording {
  title: string;
  short: string;
  /** Stands before the expression. */
  lead: string;
  about: string;
  example: string;
}

export const KINDS: Record<Subject["kind"], Wording> = {
  computed: {
    title: "Computed column",
    short: "column",
    lead: "Expression",
    about: "It can be a key, an ordering or a time, as any other column can.",
    example: "lower(trim(email))",
  },
  where: {
    title: "Filter",
    short: "filter",
    lead: "Use only rows where",
    about: "It runs first. A row for which it is false or null is filtered out, and is no duplicate.",
    example: "status <> 'test'",
  },
  deleteWhen: {
    title: "Delete rule",
    short: "delete rule",
    lead: "Delete a surviving row when",
    about: "It runs last, so a change log's delete takes the key's earlier rows with it.",
    example: "op = 'd'",
  },
};
