// Colours the lines in view. No token spans lines, so a long text costs no more than a short one.
import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** The application's lexer, which also colours diffs and graphs. It gives a start, end and class for each token. */
export type Tokenizer = (line: string) => Uint32Array;

/** The rest of a longer line, which is mostly data, stays plain. */
const LONGEST = 2000;

/** In the order of `Kind` in `src/text/lexer.rs`. */
const MARKS = ["keyword", "type", "local", "global", "number", "string", "metadata", "comment", "label", "word"].map((name) =>
  Decoration.mark({ class: `t-${name}` }),
);

function decorate({ visibleRanges, state }: EditorView, tokenize: Tokenizer): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  let next = 0;
  for (const { from, to } of visibleRanges) {
    for (next = Math.max(next, from); next <= to; ) {
      const line = state.doc.lineAt(next);
      const tokens = tokenize(line.text.slice(0, LONGEST));
      for (let at = 0; at < tokens.length; at += 3) {
        const [start = 0, end = 0, kind = 0] = tokens.subarray(at, at + 3);
        const mark = MARKS[kind];
        if (mark) builder.add(line.from + start, line.from + end, mark);
      }
      next = line.to + 1;
    }
  }
  return builder.finish();
}

export function highlighting(tokenize: Tokenizer): Extension {
  const create = (view: EditorView) => ({
    decorations: decorate(view, tokenize),
    update({ docChanged, viewportChanged }: ViewUpdate) {
      if (docChanged || viewportChanged) this.decorations = decorate(view, tokenize);
    },
  });
  return ViewPlugin.define(create, { decorations: (plugin) => plugin.decorations });
}
