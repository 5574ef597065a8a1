// CodeMirror, for the input and for text that is only read.
import { defaultKeymap, historyKeymap, toggleComment } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Remark } from "llathe/worker";
import { commonEnds } from "../text.js";
import { noteEdit } from "../typing.js";
import { highlighting, type Tokenizer } from "./highlighting.js";
import { type Input, keptHistory, restoreState } from "./history.js";
import { hasRemarks, remarkGutter, setRemarks } from "./remarks.js";

/** Some keyboards paste by typing. Chromium would take minutes to put thousands of lines into the page itself. */
function insertLines({ inputType, data }: InputEvent, view: EditorView): boolean {
  const range = inputType === "insertText" && data?.includes("\n") && getSelection()?.getRangeAt(0);
  if (!range || !data) return false;
  const [from, to] = [view.posAtDOM(range.startContainer, range.startOffset), view.posAtDOM(range.endContainer, range.endOffset)];
  const insert = view.state.toText(data);
  view.dispatch({ changes: { from, to, insert }, selection: { anchor: from + insert.length }, userEvent: "input.paste", scrollIntoView: true });
  return true;
}

function editing(input: Input, onChange: (text: Text) => void): Extension {
  return [
    remarkGutter,
    highlightActiveLine(),
    placeholder("Paste LLVM IR, or drop a .ll file here"),
    EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
    keymap.of([...historyKeymap, ...lintKeymap, { key: "Mod-/", run: toggleComment }]),
    // The application opens a dropped file, where CodeMirror would insert it.
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length), beforeinput: insertLines }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      noteEdit();
      input.setInput(state.doc, () => keptHistory(state));
      onChange(state.doc);
    }),
  ];
}

export class Editor {
  readonly #view: EditorView;

  /** It edits `input`. Without one, it shows what `setText` gives it. */
  constructor(parent: HTMLElement, label: string, tokenize: Tokenizer, input: Input | undefined, onChange: (text: Text) => void) {
    const extensions = [
      lineNumbers(),
      drawSelection(),
      highlightSpecialChars(),
      highlightSelectionMatches({ minSelectionLength: 2 }),
      highlighting(tokenize),
      search({ top: true }),
      input ? editing(input, onChange) : EditorState.readOnly.of(true),
      keymap.of([...searchKeymap, ...defaultKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0", ...(input ? {} : { inputmode: "none" }) }),
    ];
    const state = input ? restoreState(input, extensions) : EditorState.create({ extensions });
    const { head } = state.selection.main;
    this.#view = new EditorView({ parent, state, scrollTo: head > 0 ? EditorView.scrollIntoView(head) : undefined });
  }

  /** Replaces only what differs, which keeps the reader's place. */
  setText(text: string): void {
    const old = this.#view.state.doc.toString();
    const [head, tail] = commonEnds(old, text);
    this.#view.dispatch({ changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) } });
  }

  /** Underlines the token at a place. Line 0 takes the mark away. */
  setError(line: number, column: number, message: string): void {
    const { state } = this.#view;
    const from = this.#offset(line, column);
    const [token = ""] = /^([%@!#]?[\w.$-]+|.)/u.exec(state.sliceDoc(from, state.doc.lineAt(from).to)) ?? [];
    this.#view.dispatch(setDiagnostics(state, line ? [{ from, to: from + token.length, severity: "error", message }] : []));
  }

  setRemarks(trace: { remarks: Remark[] } | undefined): void {
    if (trace ?? hasRemarks(this.#view.state)) this.#view.dispatch({ effects: setRemarks.of(trace?.remarks ?? []) });
  }

  reveal(line: number, column: number): void {
    const anchor = this.#offset(line, column);
    this.#view.dom.scrollIntoView({ block: "nearest" });
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start", yMargin: 60 }) });
    this.#view.focus();
  }

  openSearch(): void {
    openSearchPanel(this.#view);
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** The package counts columns in code points, and CodeMirror in UTF-16 units. */
  #offset(line: number, column: number): number {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return from + Array.from(text.slice(0, 2 * column)).slice(0, Math.max(column - 1, 0)).join("").length;
  }
}
