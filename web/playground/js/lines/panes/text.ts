// The panes that are editors. Only the lines in view are decorated.
import { Compartment, StateEffect } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { sourceMaps } from "../../compiler.js";
import type { Choice } from "../choice.js";
import { make } from "../dom.js";
import { PAUSE } from "../index.js";
import { readLocations } from "../ir.js";
import type { Location, Relation, Table } from "../locations.js";
import { readWasmLocations } from "../wasm.js";
import { Pane } from "./pane.js";

const repaint = StateEffect.define();
/** What an editor has of this, for as long as it is a pane. */
const slot = new Compartment();

class Arrow extends GutterMarker {
  readonly line: Decoration;

  constructor(readonly relation: Relation) {
    super();
    this.line = Decoration.line({ attributes: { "data-lit": relation } });
  }

  override toDOM(): Node {
    return make("span", { className: `arrow ${this.relation}` });
  }
}

const ARROWS = { own: new Arrow("own"), inlined: new Arrow("inlined") };

export class IrPane extends Pane {
  #isLit = false;

  constructor(choice: Choice, protected readonly view: EditorView) {
    super(choice, view.scrollDOM);
    const arrowAt = (offset: number) => {
      const relation = this.table && this.relationOf(view.state.doc.lineAt(offset).number - 1);
      return relation ? ARROWS[relation] : null;
    };
    const decorate = () => {
      const marks = [];
      for (let at = view.viewport.from; this.table && choice.shown && at <= view.viewport.to; at = view.state.doc.lineAt(at).to + 1) {
        marks.push(arrowAt(at)?.line.range(at) ?? []);
      }
      return Decoration.set(marks.flat());
    };
    const isChanged = (update: ViewUpdate) => update.docChanged || update.viewportChanged || update.transactions.some(({ effects }) => effects.some((it) => it.is(repaint)));
    const plugin = {
      decorations: Decoration.none,
      update: (update: ViewUpdate) => {
        if (update.docChanged) this.#edited();
        if (isChanged(update)) plugin.decorations = decorate();
      },
    };
    const extension = [
      ViewPlugin.define(() => plugin, { decorations: (it) => it.decorations }),
      gutter({ class: "lit-gutter", lineMarker: (_, { from }) => arrowAt(from), lineMarkerChange: isChanged }),
      EditorView.updateListener.of(({ selectionSet, docChanged, state: { selection, doc } }) => {
        if (selectionSet && !docChanged && selection.main.empty) this.chooseRow(doc.lineAt(selection.main.head).number - 1);
      }),
    ];
    view.dispatch({ effects: slot.get(view.state) ? slot.reconfigure(extension) : StateEffect.appendConfig.of(slot.of(extension)) });
  }

  #edited(): void {
    const isTyping = !this.view.state.readOnly;
    if (isTyping) this.stay();
    this.invalidate(isTyping ? PAUSE : 0);
  }

  protected read(signal: AbortSignal): Promise<Table> {
    return readLocations(this.view.state.doc, signal);
  }

  protected rowOf({ clientY }: MouseEvent): number | undefined {
    const height = clientY - this.view.documentTop;
    const { from, bottom } = this.view.lineBlockAtHeight(height);
    return height > bottom ? undefined : this.view.state.doc.lineAt(from).number - 1;
  }

  protected paint(): void {
    const wasLit = this.#isLit;
    this.#isLit = Boolean(this.table && this.choice.shown);
    if (wasLit || this.#isLit) this.view.dispatch({ effects: repaint.of(null) });
  }

  /** CodeMirror's own way would scroll the page too, which on a phone takes the tapped line away. */
  protected scrollTo(row: number): void {
    const { view, scroller } = this;
    const { doc } = view.state;
    // Far lines have estimated heights, so it may take more than one step.
    const approach = (steps: number) => view.requestMeasure({
      key: this,
      read: () => (view.state.doc === doc ? view.lineBlockAt(doc.line(row + 1).from) : undefined),
      write: (line) => {
        if (!line || (line.top >= scroller.scrollTop && line.bottom + view.documentPadding.top <= scroller.scrollTop + scroller.clientHeight)) return;
        scroller.scrollTop = line.top - scroller.clientHeight / 4;
        if (steps > 1) requestAnimationFrame(() => approach(steps - 1));
      },
    });
    approach(4);
  }

  override stop(): void {
    super.stop();
    this.view.dispatch({ effects: slot.reconfigure([]) });
  }
}

export class WasmPane extends IrPane {
  #wasm: Uint8Array | undefined;

  override update([wasm]: unknown[]): void {
    if (wasm === this.#wasm) return;
    this.#wasm = wasm as Uint8Array;
    this.invalidate();
    if (!sourceMaps.has(this.#wasm)) this.explain("wasm-opt has moved the code. Switch it off to see them");
  }

  /** The module that is shown and downloaded has no map, so this compiles it again. */
  protected override async read(signal: AbortSignal): Promise<Table> {
    const [wasm, { doc }] = [this.#wasm, this.view.state];
    const mapped = wasm && (await sourceMaps.get(wasm)?.({ signal }));
    if (!mapped?.sourceMap || !wasm) return [];
    if (!wasm.every((byte, at) => byte === mapped.wasm[at])) throw new Error("this pipeline gives other code when a source map is written");
    return readWasmLocations(wasm, mapped.sourceMap, doc, signal);
  }
}

/** Here the relation is the other way round: the lines of the calls light up for the code that was inlined at them. */
export class SourcePane extends IrPane {
  constructor(choice: Choice, view: EditorView, readonly path: string) {
    super(choice, view);
  }

  protected override async read(): Promise<Table> {
    return Array.from({ length: this.view.state.doc.lines }, (_, row) => ({ path: this.path, line: row + 1 }));
  }

  protected override relate(location: Location | undefined, to: Location): Relation | undefined {
    return location && super.relate(to, location);
  }
}
