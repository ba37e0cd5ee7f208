// What the engine's catalogue says of a recipe's strategy. The page knows no strategy by name.
import { CATALOGUE } from "../engine/catalogue.generated.js";
import type { Recipe, Strategy, StrategyForm, StrategyPreset } from "../engine/index.js";

/** A strategy, or one of its variants, as the page offers it. */
export interface Offer {
  label: string;
  form: StrategyForm;
  /** What a new recipe of this kind starts with. */
  start: Omit<Recipe, "keys">;
}

/** Undefined for a name that the engine will refuse. */
export const formOf = ({ strategy }: Pick<Recipe, "strategy">): StrategyForm | undefined =>
  Object.hasOwn(CATALOGUE, strategy) ? CATALOGUE[strategy] : undefined;

const needOf = (recipe: Pick<Recipe, "strategy">, input: "ordering" | "watermark" | "processed"): string =>
  formOf(recipe)?.[input].kind ?? "unused";

export const readsProcessed = (recipe: Pick<Recipe, "strategy">): boolean => needOf(recipe, "processed") !== "unused";
export const usesWatermark = (recipe: Recipe): boolean => needOf(recipe, "watermark") !== "unused";
export const needsOrder = (recipe: Pick<Recipe, "strategy">): boolean => needOf(recipe, "ordering") === "required";

export const usesOrder = (recipe: Recipe): boolean =>
  needsOrder(recipe) || (needOf(recipe, "ordering") === "optional" && recipe.orderBy !== undefined);

/** A batch recipe with no use for an ordering still holds it, for the strategies that are added later. */
export const carriesOrder = (recipe: Recipe): boolean =>
  usesOrder(recipe) || (needOf(recipe, "ordering") === "unused" && !recipe.stream);

/** The option that a recipe has taken. The first is the default. */
export function presetOf(recipe: Recipe, options: StrategyPreset[]): StrategyPreset | undefined {
  const holds = ({ set, ordered }: StrategyPreset): boolean =>
    (!ordered || usesOrder(recipe)) &&
    Object.entries(set).every(([setting, value]) => recipe[setting as keyof Recipe] === value);
  return options.findLast(holds) ?? options[0];
}

export function strategyName(recipe: Recipe): string {
  const form = formOf(recipe);
  return (form && (presetOf(recipe, form.variants) ?? form).label) ?? recipe.strategy;
}

/** What a heading says of the choices that a recipe has made. */
export function notesOn(recipe: Recipe): string[] {
  return (formOf(recipe)?.controls ?? []).flatMap(
    (control) => (control.kind === "choice" && presetOf(recipe, control.options)?.note) || [],
  );
}

/** Such as "timeout 10 minutes". */
export function intervalsOf(recipe: Recipe): string[] {
  return (formOf(recipe)?.controls ?? []).flatMap((control) => {
    const length = control.kind === "interval" && recipe[control.setting as keyof Recipe];
    return typeof length === "string" ? `${control.label.toLowerCase()} ${length}` : [];
  });
}

export function offers(kind: "batch" | "stream"): Offer[] {
  return (Object.entries(CATALOGUE) as [Strategy, StrategyForm][]).flatMap(([strategy, form]) => {
    if (form[kind].kind !== "offered") return [];
    const intervals = form.controls.flatMap((control) =>
      control.kind === "interval" && control.initial && kind === "stream"
        ? [[control.setting, control.initial] as const]
        : [],
    );
    const variants = form.variants.length > 0 ? form.variants : [{ label: form.label, set: {} }];
    return variants.map(({ label, set }) => ({
      label,
      form,
      start: { strategy, ...set, ...Object.fromEntries(intervals) },
    }));
  });
}
