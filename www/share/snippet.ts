// The HTML that the Embed dialog hands out.
import type { Code } from "../scene/code.js";
import { example } from "../scene/example.js";
import { activeRecipes, codeReadsProcessed, sceneOf, type Scene } from "../scene/scene.js";
import { readsProcessed } from "../scene/strategies.js";
import { accepted } from "./defaults.js";
import { lessonFields } from "./lessons.js";
import { fragmentOf } from "./link.js";
import { pack } from "./pack.js";
import { isLoose, isSeveral } from "./picked.js";
import { isFolder } from "../scene/table-names.js";
import { mapSources, type PackedSource } from "../scene/packed-sources.js";

export interface Look {
  controls?: string;
  theme?: string;
}

type Attributes = Record<string, string | undefined>;

const FALLBACK = "An interactive example of deduplication in Spark. It needs JavaScript.";

export async function elementSnippet(site: string, scene: Scene, look: Look): Promise<string> {
  const attributes = { ...(lessonFields(scene) ?? (await attributesOf(visiblePart(scene, look)))), ...look };
  return `<script type="module"${written({ src: `${site}embed.js` })}></script>
<dedup-playground${written(attributes)}>${scene.code && !lessonFields(scene) ? listing(scene.code) : FALLBACK}</dedup-playground>`;
}

/** A static snippet until the element loads. A blank line would end the HTML in a Markdown page. */
function listing({ language, text }: Code): string {
  const escaped = text.replace(/[&<>`\r]|\{(?=[{%#])|(?<=\n[ \t]*)\n/g, entity);
  return `\n<pre><code class="language-${language === "sql" ? "sql" : "python"}">${escaped}</code></pre>\n`;
}

const entity = (char: string): string => (char === "&" ? "&amp;" : `&#${char.charCodeAt(0)};`);

export async function iframeSnippet(site: string, scene: Scene, look: Look, height: number): Promise<string> {
  const given = Object.entries(look).filter(([, value]) => value !== undefined);
  const src = [`${site}embed.html${await fragmentOf(scene)}`, new URLSearchParams(given).toString()].filter(Boolean);
  const attributes = { src: src.join("&"), title: "Dedup Playground", width: "100%", height: String(height) };
  return `<iframe${written({ ...attributes, loading: "lazy", frameborder: "0" })}></iframe>`;
}

/** Without tabs, a reader never sees the other views, so their settings would only lengthen the snippet. */
function visiblePart(scene: Scene, { controls = "" }: Look): Scene {
  if (/\b(all|tabs)\b/.test(controls) || scene.lesson) return scene;
  const { code } = scene;
  const recipes = code && !code.compares && !/\bsettings\b/.test(controls) ? [] : activeRecipes(scene);
  const showsAudit = scene.view === "audit" || scene.view === "export";
  const audit = showsAudit ? scene.audit : sceneOf({ data: scene.data, recipes }).audit;
  const processed = recipes.some(readsProcessed) || codeReadsProcessed(scene) ? scene.processed : undefined;
  return { ...scene, recipes, audit, processed };
}

/** A page can't fetch a folder, or "3 files", so its author puts a zip of them there. */
export const publishedName = ({ name }: { name: string }): string =>
  isFolder({ name }) || isSeveral({ name }) ? `${name.replace(/\/$/, "")}.zip` : name;

/** The parts that authors change by hand get attributes of their own. `scene` has the rest, less the defaults. */
async function attributesOf(scene: Scene): Promise<Attributes> {
  // The author puts the files that were left out beside their page.
  const { data, recipes, view, code, ...rest } = mapSources(await pack(accepted(scene)), ({ missing, ...source }) => {
    const name = publishedName(source);
    return missing ? { ...source, name, sizes: undefined, url: encodeURIComponent(name) } : source;
  });
  const csv = textOf(data);
  const { url: src, ...settings } = csv === undefined ? data : { ...data, text: undefined, parts: undefined };
  const defaults: Record<string, unknown> = { ...sceneOf({ data, recipes, view }) };
  const others = Object.entries(rest).filter(
    ([part, value]) => JSON.stringify(value) !== JSON.stringify(defaults[part]),
  );
  if (!code)
    return {
      src,
      view,
      recipe: JSON.stringify(recipes),
      scene: JSON.stringify({ data: settings, ...Object.fromEntries(others) }),
      csv,
    };
  // The code's text is the element's content. An element without data has the example's.
  const hasData = scene.data !== example.data || scene.processed !== undefined;
  const parts = {
    data: hasData ? settings : undefined,
    recipes: recipes?.length ? recipes : undefined,
    code: { ...code, text: undefined },
  };
  return {
    src,
    view,
    scene: JSON.stringify({ ...parts, ...Object.fromEntries(others) }),
    csv: hasData ? csv : undefined,
  };
}

function textOf({ text, parts }: PackedSource): string | undefined {
  const [only, ...others] = parts ?? [];
  const whole = text ?? (only && isLoose(only) && others.length === 0 ? (only as { text?: string }).text : undefined);
  // HTML has no way to write these.
  return whole === undefined || /(?![\t\n\r])\p{Cc}/u.test(whole) ? undefined : whole;
}

/** On one line, and with nothing that HTML, Markdown, Jinja or Liquid would act on. */
function written(attributes: Attributes): string {
  const attribute = ([name, value]: [string, string | undefined]): string => {
    if (value === undefined) return "";
    const quote = value.includes('"') ? "'" : '"';
    const special = new RegExp(`[${quote}&<>\`\\t\\r\\n]|\\{(?=[{%#])`, "g");
    return ` ${name}=${quote}${value.replace(special, entity)}${quote}`;
  };
  return Object.entries(attributes).map(attribute).join("");
}
