// The input's undo history, which is kept with its document.
import { history, historyField } from "@codemirror/commands";
import { EditorState, type Extension, type Text } from "@codemirror/state";

/** How many characters of older steps are kept, in each direction. The editor itself keeps them all. */
const BUDGET = 2 << 20;
const FIELDS = { history: historyField };

export interface Input {
  readonly input: string;
  readonly inputHistory: unknown;
  setInput(input: Text, history: () => unknown): void;
}

/** The latest step is kept whatever its size, as it may have replaced everything. */
function latest(steps: unknown[]): unknown[] {
  let size = 0;
  return steps.slice(steps.slice(0, -1).findLastIndex((step) => (size += JSON.stringify(step).length) > BUDGET) + 1);
}

export function keptHistory(state: EditorState): unknown {
  const { selection, history } = state.toJSON(FIELDS) as { selection: unknown; history: { done: unknown[]; undone: unknown[] } };
  return { selection, history: { done: latest(history.done), undone: latest(history.undone) } };
}

export function restoreState({ input: doc, inputHistory }: Input, others: Extension): EditorState {
  const extensions = [history({ minDepth: 200 }), others];
  try {
    if (inputHistory) return EditorState.fromJSON({ ...inputHistory, doc }, { extensions }, FIELDS);
  } catch {
    // A history that cannot be read must not cost the text.
  }
  return EditorState.create({ doc, extensions });
}
