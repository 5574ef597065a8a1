// What the panes have in common: a table that is read when it is first needed, the pointer, and scrolling to a choice.
import type { Choice, Follower } from "../choice.js";
import { make } from "../dom.js";
import { type Location, relate, type Relation, type Table } from "../locations.js";

export abstract class Pane implements Follower {
  /** How many rows the chosen line has here, once that is known. */
  count: number | undefined;
  onCount: (() => void) | undefined;
  protected table: Table | undefined;
  protected readonly life = new AbortController();
  #reading: Promise<void> | undefined;
  #stopReading = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Whether the chosen line has yet to be brought into view. */
  #isDue = true;
  readonly #note = make("p", { className: "caption", role: "note" });

  /** `scroller` holds the rows. */
  constructor(readonly choice: Choice, protected readonly scroller: HTMLElement) {
    choice.followers.add(this);
    const { signal } = this.life;
    const point = (event: PointerEvent) => event.pointerType !== "touch" && !event.buttons && choice.point(this.#locate(this.rowOf(event)));
    scroller.addEventListener("pointermove", point, { signal });
    scroller.addEventListener("pointerleave", () => choice.point(), { signal });
    // A press can move the rows, so its click is for the row that it began on. A key's click has no `detail`.
    let pressed: number | undefined;
    scroller.addEventListener("pointerdown", (event) => (pressed = this.rowOf(event)), { signal });
    scroller.addEventListener("click", (event) => this.chooseRow(event.detail ? pressed : this.rowOf(event)), { signal });
    scroller.addEventListener("keydown", ({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && choice.choose(), { signal });
    // What is hidden cannot scroll.
    const observer = new ResizeObserver(() => this.#isDue && this.refresh());
    observer.observe(scroller);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  protected abstract read(signal: AbortSignal): Promise<Table>;
  protected abstract rowOf(event: Event): number | undefined;
  protected abstract paint(): void;
  protected abstract scrollTo(row: number): void;

  /** The application has rendered it, with these details. */
  update?(details: unknown[]): void;

  protected relate(location: Location | undefined, to: Location): Relation | undefined {
    return relate(location, to);
  }

  protected relationOf(row: number): Relation | undefined {
    return this.choice.shown && this.relate(this.table?.[row], this.choice.shown);
  }

  protected chooseRow(row: number | undefined): void {
    if (row !== undefined) void this.choice.choose(this.#locate(row), this);
  }

  /** Says why nothing lights up here. */
  protected explain(reason?: string): void {
    this.#note.textContent = `No source lines here: ${reason}.`;
    if (reason) this.scroller.after(this.#note);
    else this.#note.remove();
  }

  /** The rows have changed. They are read again after `delay`, if a line is shown then. */
  protected invalidate(delay = 0): void {
    this.#stopReading.abort();
    this.table = this.#reading = this.count = undefined;
    this.explain();
    clearTimeout(this.#timer);
    if (this.choice.shown) this.#timer = setTimeout(() => this.refresh(), delay);
  }

  /** Keeps the reader's place, whatever is read later. */
  protected stay(): void {
    this.#isDue = false;
  }

  follow(isOrigin: boolean): void {
    [this.#isDue, this.count] = [!isOrigin, undefined];
    this.refresh();
  }

  refresh(): void {
    if (this.life.signal.aborted) return;
    const { shown, chosen } = this.choice;
    if (shown && !this.table) void this.#load();
    this.paint();
    if (!chosen || !this.table || (this.count !== undefined && !this.#isDue)) return;
    // The line's own code comes before what was inlined at it, and both before debug records.
    let [count, best, bestRank] = [0, 0, Infinity];
    this.table.forEach((location, row) => {
      const relation = this.relate(location, chosen);
      if (!relation) return;
      const rank = (location?.isRecord ? 2 : 0) + (relation === "own" ? 0 : 1);
      if (rank < bestRank) [best, bestRank] = [row, rank];
      count++;
    });
    this.count = count;
    if (count > 0 && this.#isDue && this.scroller.clientHeight > 0) {
      this.stay();
      this.scrollTo(best);
    }
    this.onCount?.();
  }

  stop(): void {
    this.invalidate();
    this.paint();
    this.life.abort();
    this.choice.followers.delete(this);
    // A pane that goes from under the pointer gets no event for that.
    void this.choice.point();
  }

  async locations(): Promise<Table> {
    await this.#load();
    return this.table ?? [];
  }

  async #locate(row: number | undefined): Promise<Location | undefined> {
    if (row === undefined) return undefined;
    await this.#load();
    // If the rows have changed meanwhile, the number means nothing, and the choice stays.
    return this.table ? this.table[row] : this.choice.chosen;
  }

  #load(): Promise<void> {
    if (this.#reading) return this.#reading;
    const { signal } = (this.#stopReading = new AbortController());
    const fail = (error: Error): Table => {
      if (!signal.aborted) this.explain(error.message);
      return [];
    };
    return (this.#reading = this.read(signal).catch(fail).then((table) => {
      if (signal.aborted) return;
      this.table = table;
      this.refresh();
    }));
  }
}
