// What stands below the input: the name of the line that is shown, and the text of its file.
import { EditorView } from "@codemirror/view";
import { programTokens } from "playground/app";
import { Editor } from "../editor/index.js";
import type { Choice, Follower } from "./choice.js";
import { make } from "./dom.js";
import { baseName, frames, type Location, nameOf, type SourceFile } from "./locations.js";
import { SourcePane } from "./panes/text.js";

/** How many lines of a chain of inlined calls are named: the innermost, and the outermost ones. */
const MOST_NAMED = 4;

/** It lasts from one document to the next. */
let isOpen = true;

function hint(): HTMLElement {
  const code = (text: string) => make("code", {}, text);
  const [clang, rustc] = [code("-gdwarf-5 -gembed-source"), code("-g -Cdwarf-version=5 -Zembed-source")];
  return make("p", { className: "caption" }, "To see the source here, embed it: ", clang, " for clang, or ", rustc, " for a nightly rustc.");
}

export class Dock implements Follower {
  readonly #choice: Choice;
  readonly #toggle = make("button", { type: "button", className: "toggle", onclick: () => this.#open(!isOpen) }, "Source");
  readonly #menu = make("select", { ariaLabel: "Source file", onchange: () => this.#show(this.#files[this.#menu.selectedIndex]) });
  readonly #places = make("span", { className: "places" });
  readonly #clear = make("button", { type: "button", className: "link", onclick: () => this.#forget() }, "Clear");
  readonly #status = make("p", { role: "status", ariaLabel: "Chosen line" });
  readonly #body = make("div", {});
  readonly #section: HTMLElement;
  /** Those that have a text. */
  #files: SourceFile[] = [];
  #source: { file: SourceFile; text: string; editor: Editor; pane: SourcePane } | undefined;
  #named: Location | undefined;

  constructor(choice: Choice, parent: HTMLElement) {
    this.#choice = choice;
    const bar = make("div", { className: "bar" }, this.#toggle, this.#menu, this.#places, this.#clear);
    this.#section = make("section", { className: "dock", ariaLabel: "Source lines" }, bar, this.#status, this.#body);
    parent.append(this.#section);
    choice.followers.add(this);
    this.#open(isOpen);
    this.tell([]);
  }

  setFiles(all: SourceFile[]): void {
    this.#files = all.filter(({ text }) => text);
    const names = this.#files.map(({ path }) => baseName(path));
    const label = (name: string, at: number) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (${this.#files[at]?.path})`);
    this.#menu.replaceChildren(...names.map((name, at) => new Option(label(name, at))));
    this.#menu.hidden = this.#files.length < 2;
    this.#show(this.#files.find(({ path }) => path === this.#source?.file.path) ?? this.#files[0]);
  }

  /** Says in words what lights up, which may be out of view. */
  tell(counts: string[]): void {
    const { chosen } = this.#choice;
    const text = chosen ? `${nameOf(chosen)}${counts.length > 0 ? ` has ${counts.join(", ")}` : ""}` : "Point at a line, or put the cursor on it.";
    if (this.#status.textContent !== text) this.#status.textContent = this.#status.title = text;
    this.#clear.hidden = !chosen;
  }

  refresh(): void {
    if (this.#named === this.#choice.shown) return;
    const all = frames((this.#named = this.#choice.shown));
    const skipped = all.splice(1, all.length - MOST_NAMED).length;
    const named = all.flatMap((at, index) => {
      const link = make("button", { type: "button", className: "link", title: `${at.path}:${at.line}`, onclick: () => this.#choose(at) }, nameOf(at));
      return [index === 0 ? "" : index > 1 ? ", at " : skipped ? " inlined … at " : " inlined at ", link];
    });
    this.#places.replaceChildren(...named);
  }

  /** Code from a file without a text is shown at its nearest caller that has one. */
  follow(): void {
    const file = frames(this.#choice.chosen).flatMap(({ path }) => this.#files.find((it) => it.path === path) ?? [])[0];
    if (file) this.#show(file);
    this.refresh();
  }

  stop(): void {
    this.#show(undefined);
    this.#section.remove();
  }

  /** The buttons are replaced, and the focus must not go with them. */
  async #choose(location: Location): Promise<void> {
    await this.#choice.choose(location);
    this.#places.querySelector("button")?.focus();
  }

  #forget(): void {
    this.#toggle.focus();
    void this.#choice.choose();
  }

  #open(open: boolean): void {
    isOpen = open;
    this.#toggle.ariaExpanded = String(open);
    this.#body.hidden = !open;
  }

  #show(file: SourceFile | undefined): void {
    const old = this.#source;
    if (file) this.#menu.selectedIndex = this.#files.indexOf(file);
    if (file && file === old?.file) return;
    const text = file?.text?.() ?? "";
    // An edit of the input keeps the reader's place in the source.
    if (file && file.path === old?.file.path && text === old.text) return void (old.file = file);
    old?.pane.stop();
    old?.editor.destroy();
    this.#source = undefined;
    this.#body.className = file ? "code" : "";
    if (!file) return this.#body.replaceChildren(hint());
    const parent = make("div", { className: "editor" });
    this.#body.replaceChildren(parent);
    const editor = new Editor(parent, `Source of ${file.name}`, programTokens, undefined, () => undefined);
    editor.setText(text);
    const view = EditorView.findFromDOM(parent);
    this.#source = view ? { file, text, editor, pane: new SourcePane(this.#choice, view, file.path) } : undefined;
  }
}
