// Keeps a pane for each area of the page, for as long as one input has debug information.
import type { Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import "../../css/lines.css";
import { examples } from "../examples.js";
import { Choice } from "./choice.js";
import { Dock } from "./dock.js";
import { type Kind, type Area, PAUSE } from "./index.js";
import { readFiles } from "./ir.js";
import type { SourceFile, Table } from "./locations.js";
import type { Pane } from "./panes/pane.js";
import { DiffPane, RemarksPane } from "./panes/rows.js";
import { IrPane, SourcePane, WasmPane } from "./panes/text.js";

/** What the rows of a pane are called, and where they are. */
const COUNTED: [Kind, string, string][] = [["input", "line", " of input"], ["result", "line", " of the result"], ["wasm", "line", " of Wasm"], ["remarks", "remark", ""]];

export class Link {
  files: SourceFile[] = [];
  readonly #areas: Map<Kind, Area>;
  readonly #choice = new Choice();
  readonly #panes = new Map<Kind, { element: HTMLElement; pane: Pane }>();
  #dock: Dock | undefined;
  /** What `files` are of, or are being read from. */
  #read: { doc: Text; example: unknown; stop: AbortController } | undefined;
  #isUpdating = false;
  #isStopped = false;

  constructor(readonly input: EditorView, areas: Map<Kind, Area>) {
    this.#areas = areas;
    this.#choice.followers.add({ refresh: () => undefined, follow: () => this.#tell() });
  }

  /** Looks at the page once the application has rendered all of it. */
  update(): void {
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    queueMicrotask(() => {
      this.#isUpdating = false;
      if (this.#isStopped || !this.input.dom.isConnected) return;
      this.#readFiles();
      if (this.#dock) this.#updatePanes();
    });
  }

  async locations(): Promise<Table> {
    return (await this.#panes.get("input")?.pane.locations()) ?? [];
  }

  stop(): void {
    this.#isStopped = true;
    this.#read?.stop.abort();
    this.#panes.forEach(({ pane }) => pane.stop());
    this.#dock?.stop();
  }

  #readFiles(): void {
    const [{ doc }, dock] = [this.input.state, this.#areas.get("dock")];
    const example = dock?.details[0];
    if (!dock || (doc === this.#read?.doc && example === this.#read.example)) return;
    const [stop, delay] = [new AbortController(), this.#read ? PAUSE : 0];
    this.#read?.stop.abort();
    this.#read = { doc, example, stop };
    const program = (name: string) => (name === example ? () => examples().find(({ file }) => file === name)?.program ?? "" : undefined);
    setTimeout(async () => {
      const files = stop.signal.aborted ? undefined : await readFiles(doc, stop.signal).catch(() => undefined);
      if (!files || stop.signal.aborted) return;
      this.files = files.map((file) => ({ ...file, text: file.text ?? program(file.name) }));
      if (!files.some(({ path }) => path === this.#choice.chosen?.path) && this.#choice.chosen) void this.#choice.choose();
      (this.#dock ??= new Dock(this.#choice, dock.element)).setFiles(this.files);
      this.#updatePanes();
    }, delay);
  }

  #updatePanes(): void {
    for (const [kind, { element, pane }] of this.#panes) {
      if (element.isConnected && element === this.#areas.get(kind)?.element) continue;
      pane.stop();
      this.#panes.delete(kind);
    }
    for (const [kind, { element, details }] of this.#areas) {
      const pane = this.#panes.get(kind)?.pane ?? (element.isConnected ? this.#create(kind, element) : undefined);
      if (!pane) continue;
      this.#panes.set(kind, { element, pane });
      pane.onCount ??= () => this.#tell();
      pane.update?.(details);
    }
    this.#tell();
  }

  #create(kind: Kind, element: HTMLElement): Pane | undefined {
    const choice = this.#choice;
    if (kind === "remarks") return new RemarksPane(choice, element, this);
    if (kind === "diff") return new DiffPane(choice, element, () => this.input.state.doc.length);
    const view = kind !== "dock" && EditorView.findFromDOM(element);
    if (!view) return undefined;
    if (kind !== "program") return new (kind === "wasm" ? WasmPane : IrPane)(choice, view);
    const file = this.files.find(({ name }) => name === this.#read?.example);
    return file && new SourcePane(choice, view, file.path);
  }

  #tell(): void {
    this.#dock?.tell(COUNTED.flatMap(([kind, noun, place]) => {
      const count = this.#panes.get(kind)?.pane.count;
      return count === undefined ? [] : `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}${place}`;
    }));
  }
}
