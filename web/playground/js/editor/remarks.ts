// Shows remarks at their lines: a dot in the gutter, and their text below the line that has the cursor.
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, WidgetType } from "@codemirror/view";
import type { Remark } from "llathe/worker";
import { shownMessage } from "../remarks.js";

/** A line of a function that is inlined often has a remark for each copy. */
const MOST_SHOWN = 6;

export const setRemarks = StateEffect.define<Remark[]>();

/** By line. An edit makes them wrong, and the next result brings new ones. */
const remarks = StateField.define({
  create: () => new Map<number, Remark[]>(),
  update(value, { effects, docChanged }) {
    const given = effects.find((effect) => effect.is(setRemarks))?.value as Remark[] | undefined;
    if (!given && !(docChanged && value.size > 0)) return value;
    const byLine = new Map<number, Remark[]>();
    for (const remark of given ?? []) {
      if (remark.line !== undefined && !byLine.get(remark.line)?.push(remark)) byLine.set(remark.line, [remark]);
    }
    return byLine;
  },
});

export function hasRemarks(state: EditorState): boolean {
  return Boolean(state.field(remarks, false)?.size);
}

/** Whether the cursor was put on its line, as opposed to being there from typing. Text that comes and goes would jump. */
const isPointing = StateField.define({
  create: () => false,
  update: (value, { docChanged, selection }) => !docChanged && (selection !== undefined || value),
});

function describe(all: Remark[]): string[] {
  const lines = [...new Set(all.map((it) => `${it.pass}${it.kind === "missed" ? " (missed)" : ""}: ${shownMessage(it)}`))];
  return lines.length > MOST_SHOWN ? [...lines.slice(0, MOST_SHOWN), `and ${lines.length - MOST_SHOWN} more`] : lines;
}

class Dot extends GutterMarker {
  constructor(readonly remarks: Remark[]) {
    super();
  }

  override eq(other: Dot): boolean {
    return this.remarks === other.remarks;
  }

  override toDOM(): Node {
    const kind = this.remarks.some(({ kind }) => kind === "missed") ? "missed" : this.remarks[0]?.kind;
    return Object.assign(document.createElement("span"), { className: `remark-dot ${kind}`, title: describe(this.remarks).join("\n") });
  }
}

class Note extends WidgetType {
  constructor(readonly remarks: Remark[]) {
    super();
  }

  override eq(other: Note): boolean {
    return this.remarks === other.remarks;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("div"), { className: "remark-note", textContent: describe(this.remarks).join("\n") });
  }
}

function remarksAt(state: EditorState, offset: number): Remark[] | undefined {
  return state.field(remarks).get(state.doc.lineAt(offset).number);
}

export const remarkGutter: Extension = [
  remarks,
  isPointing,
  gutter({
    class: "remark-gutter",
    lineMarker({ state }, { from }) {
      const found = remarksAt(state, from);
      return found ? new Dot(found) : null;
    },
    lineMarkerChange: ({ state, startState }) => state.field(remarks) !== startState.field(remarks),
    domEventHandlers: {
      click(view, { from }) {
        view.dispatch({ selection: { anchor: from } });
        return true;
      },
    },
  }),
  EditorView.decorations.compute([remarks, isPointing, "selection"], (state) => {
    const { head, empty } = state.selection.main;
    const found = empty && state.field(isPointing) && remarksAt(state, head);
    if (!found) return Decoration.none;
    return Decoration.set(Decoration.widget({ widget: new Note(found), block: true, side: 1 }).range(state.doc.lineAt(head).to));
  }),
];
