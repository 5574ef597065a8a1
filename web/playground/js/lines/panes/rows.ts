// The panes that the application renders. It gives each row's element a `data-row`, and this adds `data-lit`.
import { Text } from "@codemirror/state";
import type { Trace } from "llathe/worker";
import type { Choice } from "../choice.js";
import { readLocations } from "../ir.js";
import type { SourceFile, Table } from "../locations.js";
import { Pane } from "./pane.js";

abstract class RowPane extends Pane {
  protected get rows(): HTMLElement[] {
    return [...this.scroller.querySelectorAll<HTMLElement>("[data-row]")];
  }

  protected rowOf({ target }: Event): number | undefined {
    const row = (target as Element).closest<HTMLElement>("[data-row]");
    return row ? Number(row.dataset.row) : undefined;
  }

  protected paint(): void {
    for (const { dataset } of this.rows) {
      const relation = this.relationOf(Number(dataset.row));
      if (relation) dataset.lit = relation;
      else delete dataset.lit;
    }
  }
}

/** What the remarks need of the input. */
export interface Subject {
  files: SourceFile[];
  locations(): Promise<Table>;
}

export class RemarksPane extends RowPane {
  /** Has the list show the remarks of a line, also those beyond its page. */
  #include: ((place: string) => void) | undefined;

  constructor(choice: Choice, list: HTMLElement, readonly subject: Subject) {
    super(choice, list);
    list.addEventListener("focusin", (event) => this.chooseRow(this.rowOf(event)), { signal: this.life.signal });
  }

  override update([include]: unknown[]): void {
    if (include === this.#include) return;
    this.#include = include as (place: string) => void;
    this.invalidate();
    this.#includeChosen();
  }

  override follow(isOrigin: boolean): void {
    super.follow(isOrigin);
    this.#includeChosen();
  }

  #includeChosen(): void {
    const { chosen } = this.choice;
    const file = this.subject.files.find(({ path }) => path === chosen?.path);
    if (file) this.#include?.(`${file.name}:${chosen?.line}`);
  }

  /** The link to a line of the input moves the cursor there, and that chooses. */
  protected override rowOf(event: Event): number | undefined {
    return event.type !== "pointermove" && (event.target as Element).closest(".place button") ? undefined : super.rowOf(event);
  }

  /** A remark has only a file's name and a line. Its line of the input tells the folder and the callers. */
  protected async read(): Promise<Table> {
    const input = await this.subject.locations();
    return this.rows.map(({ dataset: { place = "", input: row } }) => {
      const [, name, line] = /^(.*):(\d+):\d+$/s.exec(place) ?? [];
      const [paths, known] = [this.subject.files.filter((file) => file.name === name).map(({ path }) => path), input[Number(row) - 1]];
      if (known?.line === Number(line) && paths.includes(known.path)) return known;
      return paths[0] === undefined ? undefined : { path: paths[0], line: Number(line) };
    });
  }

  protected scrollTo(row: number): void {
    const [item, frame] = [this.rows[row]?.getBoundingClientRect(), this.scroller.getBoundingClientRect()];
    if (item && (item.top < frame.top || item.bottom > frame.bottom)) this.scroller.scrollTop += item.top - frame.top;
  }
}

/** The diff of one function needs the module at two steps, which are printed in the worker that the next step waits for. */
const LARGEST_REPLAYED = 2 << 20;

/** A trace and a step come with the diff of one function, which leaves out the nodes of debug information. */
type DiffDetails = [textOf: (side: number) => string, show: (side: number, line: number) => void, trace?: Trace, step?: number];

/** Its rows are the lines of both sides in turn. */
export class DiffPane extends RowPane {
  #details: DiffDetails | undefined;
  #selected: string | undefined;
  #clicked: number | undefined;

  constructor(choice: Choice, list: HTMLElement, readonly inputSize: () => number) {
    super(choice, list);
  }

  override update(details: unknown[]): void {
    if (details[0] !== this.#details?.[0]) {
      // Another step opens at its first difference.
      if (this.#details) this.stay();
      [this.#details, this.#selected] = [details as DiffDetails, undefined];
      this.invalidate();
    }
    this.paint();
    const halves = [...this.scroller.querySelectorAll<HTMLElement>('[aria-selected="true"] [data-row]')];
    const row = halves.at(-1)?.dataset.row;
    if (row === undefined || row === this.#selected) return;
    this.#selected = row;
    // A click has chosen its half already.
    if (!halves.some((half) => half.dataset.row === String(this.#clicked))) this.chooseRow(Number(row));
  }

  protected override chooseRow(row: number | undefined): void {
    super.chooseRow((this.#clicked = row));
  }

  protected async read(signal: AbortSignal): Promise<Table> {
    if (!this.#details) return [];
    const [textOf, , trace, step = 0] = this.#details;
    if (trace && this.inputSize() > LARGEST_REPLAYED) throw new Error("with more than 2 MiB of input, only the diff of the whole module has them");
    const table: Table = [];
    for (const side of [0, 1]) {
      const lines = textOf(side).split("\n");
      const module = trace ? (await trace.module(Math.max(step - 1 + side, -1))).split("\n") : lines;
      signal.throwIfAborted();
      const locations = await readLocations(Text.of(module), signal);
      const [from, to, start] = trace ? placeOfFunction(lines, module) : [0, lines.length, 0];
      for (let line = from; line < to; line++) table[2 * line + side] = locations[start + line - from];
    }
    return table;
  }

  protected scrollTo(row: number): void {
    this.#details?.[1](row % 2, row >> 1);
  }
}

/** The lines of the definition in a text of one function, and the line at which the module has it. */
function placeOfFunction(lines: string[], module: string[]): [from: number, to: number, start: number] {
  const nameOf = (line = "") => /^define [^@]*(@"[^"]*"|@[^(]*)/.exec(line)?.[1];
  const from = lines.findIndex(nameOf);
  const name = nameOf(lines[from]);
  const start = name ? module.findIndex((line) => nameOf(line) === name) : -1;
  return start < 0 ? [0, 0, 0] : [from, lines.indexOf("}"), start];
}
