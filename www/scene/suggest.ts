// First settings for a table, so that it shows a result as soon as it is open.
import type { ColumnGuess, OrderTerm, Recipe } from "../engine/index.js";
import { activeRecipes, sceneOf, type Scene } from "./scene.js";
import { columnsNamed } from "./settings.js";
import type { Data } from "./sources.js";

type Column = ColumnGuess & { name: string };

const BATCHES = 24;

/** What must change for the Scene to have something to run. With `isNewData`, settings that don't fit go. */
export async function fitToData(scene: Scene, data: Data, isNewData: boolean): Promise<Partial<Scene>> {
  const known = new Set(data.table.columns.map(({ name }) => looseName(name)));
  const fits = (names: string[]): boolean => names.every((name) => known.has(looseName(name)));
  const columns = data.table.columns.map(({ name }, index) => ({ ...(data.guesses[index] as ColumnGuess), name }));
  let fitted: Partial<Scene> = {};
  if (isNewData) {
    const recipes = scene.recipes.filter((recipe) => fits(columnsNamed(recipe)));
    const keeps = recipes.length > 0 && recipes.some((recipe) => recipe.keys.length > 0);
    const audit = fits([scene.audit.by, scene.audit.identities].flat(2)) ? scene.audit : suggestAudit(columns);
    const businessKey = fits(scene.businessKey ?? []) ? scene.businessKey : undefined;
    fitted = keeps
      ? { recipes, audit, businessKey }
      : {
          ...sceneOf({ data: scene.data, view: scene.view }),
          audit: suggestAudit(columns),
          businessKey: undefined,
          processed: undefined,
        };
  }
  const { recipes, streaming } = { ...scene, ...fitted };
  if (activeRecipes({ ...scene, ...fitted }).length > 0) return Promise.resolve(fitted);
  const keys = recipes[0]?.keys ?? suggestKeys(columns);
  const added = streaming ? [suggestStream(columns, keys, data.table.rowCount)] : suggestBatch(columns, keys);
  return { ...fitted, recipes: [...recipes, ...added] };
}

export const looseName = (name: string): string => name.trim().toLowerCase();

function suggestKeys(columns: Column[]): string[] {
  const merit = ({ name, distinctShare, type }: Column): number =>
    (/(^|[^a-z])(id|key|no)$|[a-z](Id|ID|Key|No)$/.test(name) ? 2 : 0) +
    (distinctShare < 1 ? distinctShare : 0.2) -
    (type === "time" ? 2 : 0);
  return columns
    .toSorted((a, b) => merit(b) - merit(a))
    .slice(0, 1)
    .map(({ name }) => name);
}

function timeColumn(columns: Column[]): Column | undefined {
  const times = columns.filter(({ type, mayBeEpoch }) => type === "time" || mayBeEpoch);
  return times.find(({ name }) => /event|updat|modif/i.test(name)) ?? times[0];
}

function suggestBatch(columns: Column[], keys: string[]): Recipe[] {
  const others = columns.filter(({ name }) => !keys.includes(name));
  const column = (timeColumn(others) ?? others.find(({ type }) => type === "number"))?.name;
  const orderBy: OrderTerm[] = [
    column === undefined ? { completeness: [], direction: "desc" } : { column, direction: "desc" },
  ];
  return [
    { strategy: "dropDuplicates", keys, orderBy },
    { strategy: "window", function: "row_number", keys, orderBy },
  ];
}

function suggestStream(columns: Column[], keys: string[], rows: number): Recipe {
  const column = columns.find(({ name }) => /^(micro.?)?batch(.?id)?$/i.test(name))?.name;
  const batches =
    column === undefined ? { rows: Math.max(1, Number(Math.ceil(rows / BATCHES).toPrecision(1))) } : { column };
  const eventTime = timeColumn(columns)?.name;
  if (eventTime === undefined) return { strategy: "dropDuplicates", keys, stream: { batches } };
  return { strategy: "dropDuplicatesWithinWatermark", keys, stream: { batches, eventTime, delay: "10 minutes" } };
}

function suggestAudit(columns: Column[]): Scene["audit"] {
  const keys = suggestKeys(columns);
  const unique = columns.find(
    ({ distinctShare, name }) => distinctShare === 1 && !keys.includes(name) && /id/i.test(name),
  );
  const group = columns.find(
    ({ type, distinctShare, name }) => type === "text" && distinctShare <= 0.3 && !keys.includes(name),
  );
  return { by: group ? [group.name] : [], identities: [unique ? [unique.name] : [], keys] };
}
