// A table's columns, each with the paths inside it.
import type { AnyColumnInfo, Table } from "../engine/index.js";

export interface ColumnNode extends AnyColumnInfo {
  /** Its place in the table's `allColumns`. */
  index: number;
  /** Its name within its parent. */
  label: string;
  parent?: ColumnNode;
  members: ColumnNode[];
}

/** The columns that have no parent. Computed ones come first, since they are what the user made. */
export function columnTree({ allColumns }: Table): ColumnNode[] {
  const byPath = new Map<string, ColumnNode>();
  const nodes = allColumns.map((column, index) => {
    const { name, path } = column;
    const parent = byPath.get(JSON.stringify(path.slice(0, -1)));
    const node: ColumnNode = { ...column, index, label: path.at(-1) || name, parent, members: [] };
    byPath.set(JSON.stringify(parent ? path : [name]), node);
    parent?.members.push(node);
    return node;
  });
  const isComputed = ({ origin }: ColumnNode): boolean => origin === "computed";
  return [...nodes.filter(isComputed), ...nodes.filter((node) => !node.parent && !isComputed(node))];
}

/** Each column, followed by its members. */
export const flattened = (nodes: ColumnNode[]): ColumnNode[] =>
  nodes.flatMap((node) => [node, ...flattened(node.members)]);

export const titleOf = ({ name, origin }: ColumnNode): string => (origin === "computed" ? `${name} (computed)` : name);
