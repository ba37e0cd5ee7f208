// The command that makes the same check outside the browser, for the open files and recipe.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Result } from "../engine/index.js";
import { link, select, type Option } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import { flag, readFlags, shellWord } from "../scene/command-line.js";
import type { Scene, Source } from "../scene/scene.js";
import { readsProcessed } from "../scene/strategies.js";
import { itemsIn } from "../share/picked.js";
import "./export-copy.js";
import { exportName, saveExport } from "./export-files.js";

/** This code is served from assets/, beside the tarball. */
const TARBALL = new URL(/* @vite-ignore */ "../dedup-playground.tgz", import.meta.url).href;

const FORMS: Option<"shell" | "github">[] = [
  ["shell", "Shell"],
  ["github", "GitHub Actions"],
];

@customElement("dp-export-command")
export class ExportCommand extends Part {
  @property({ attribute: false }) result!: Result;
  @state() private form: (typeof FORMS)[number][0] = "shell";

  readonly #tarball = new Loader(this, {
    inputs: () => [],
    load: (_, { signal }) => servedTarball(signal),
    quiet: true,
  });

  override render(): TemplateResult {
    const { store, result, scene } = this;
    const { value: tarball, isLoading } = this.#tarball;
    const lines = commandLines(scene, result, exportName(store, { format: "recipe" }), tarball);
    const text = this.form === "shell" ? lines.join(" \\\n  ") : workflowSteps(lines);
    const saveRecipe = (): Promise<void> => saveExport(store, result, { format: "recipe" });
    return html`<section class="card stack">
      <h2>The same check in CI</h2>
      <div class="row spread">
        ${select("Where it runs", FORMS, this.form, (form) => (this.form = form))}
        <dp-export-copy .store=${store} .text=${isLoading ? undefined : text} label="Copy command"></dp-export-copy>
      </div>
      <pre
        class="listing scrolls"
        tabindex="0"
        role="region"
        aria-label="Command"
        aria-busy=${isLoading}
      ><code>${isLoading ? nothing : text}</code></pre>
      <p class="note">
        It needs Node 26, and ${link("the recipe file", saveRecipe)}. It fails if there are no
        rows${result.recipe.expectedRate ? ", or if the rate leaves its range" : ""}. Add
        <code>--output PATH</code> to compare what your job wrote.
        ${scene.data.files ? nothing : html`<code>INPUT</code> stands for your file or folder.`}
        ${isLoading ? nothing : aboutPackage(tarball)}
      </p>
    </section>`;
  }
}

/**
 * npx keeps what it has once installed from a URL, so the checksum in the query makes each build a new one, while older
 * commands go on working. A site that came out of the package has no tarball.
 */
async function servedTarball(signal?: AbortSignal): Promise<string | undefined> {
  const response = await fetch(`${TARBALL}.sha256`, { signal, cache: "no-cache" });
  const [checksum] = /^[\da-f]{12}/.exec(response.ok ? await response.text() : "") ?? [];
  return checksum && `${TARBALL}?${checksum}`;
}

function aboutPackage(tarball?: string): unknown {
  if (!tarball) return "Run it where the package is installed, since this site doesn't serve it.";
  return html`If CI can't reach this site, keep ${link("the package", () => window.open(tarball))} in your repository,
  and give its path in place of the URL.`;
}

function commandLines({ data, processed }: Scene, { recipe }: Result, recipeFile: string, tarball?: string): string[] {
  const ids = readsProcessed(recipe) ? processed : undefined;
  // From version 12, npm takes a URL only when told to. With `--no`, it installs nothing of that name from a registry.
  const npx = tarball ? `npx --yes --allow-remote=root --package ${shellWord(tarball)}` : "npx --no";
  const idPaths = ids ? pathsOf(ids, "PROCESSED").map((path) => flag("processed", path)) : [];
  return [
    [npx],
    ["dedup-playground check", ...pathsOf(data, "INPUT").map(shellWord), flag("recipe", recipeFile)],
    readFlags(data.read ?? {}, "input"),
    [...idPaths, ...readFlags(ids?.read ?? {}, "processed")],
  ].flatMap((words) => (words.length > 0 ? words.join(" ") : []));
}

/** As they are named from the folder that holds them. */
function pathsOf({ files }: Source, placeholder: string): string[] {
  return files ? itemsIn(files).map(({ name }) => name.replace(/^-/, "./-")) : [placeholder];
}

function workflowSteps(lines: string[]): string {
  return `- uses: actions/setup-node@v7
  with:
    node-version: 26
- name: Check for duplicates
  shell: bash
  run: |
    ${[...lines, '--format markdown | tee -a "$GITHUB_STEP_SUMMARY"'].join(" \\\n      ")}`;
}
