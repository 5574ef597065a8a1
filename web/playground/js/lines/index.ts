// Source lines: where the IR has debug information, a line of source and all that came from it light up together.
// This file only notes what is on the page. The rest of the folder is loaded once an input has debug information.
import { EditorView } from "@codemirror/view";
import { afterFirstResult } from "../network.js";
import type { Link } from "./link.js";

/** As in `src/bridge/lines.rs`. */
export type Kind = "dock" | "input" | "program" | "result" | "wasm" | "remarks" | "diff";

export interface Area {
  element: HTMLElement;
  details: unknown[];
}

/** How many milliseconds of quiet there are before a changed input is looked at. */
export const PAUSE = 200;
/** How many characters are looked at, at each end. Compilers write debug information last. */
const SAMPLE = 1 << 16;

const areas = new Map<Kind, Area>();
let link: Link | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function inputWithDebugInfo(): EditorView | undefined {
  const element = areas.get("input")?.element;
  const view = element && EditorView.findFromDOM(element);
  if (!view) return undefined;
  const { doc } = view.state;
  return /!dbg |!DILocation\(/.test(doc.sliceString(0, SAMPLE) + doc.sliceString(doc.length - SAMPLE)) ? view : undefined;
}

async function inspect(): Promise<void> {
  await afterFirstResult;
  areas.forEach(({ element }, kind) => element.isConnected || areas.delete(kind));
  // If that fails, the page works without it, and the next change tries again.
  const loaded = inputWithDebugInfo() && (await import("./link.js").catch(() => undefined));
  const input = inputWithDebugInfo();
  if (link?.input !== input) {
    link?.stop();
    link = input && loaded && new loaded.Link(input, areas);
  }
  link?.update();
}

/** The application calls this each time that it has rendered an area. */
export function rendered(kind: Kind, element: HTMLElement, details: unknown[]): void {
  areas.set(kind, { element, details });
  link?.update();
  if (kind !== "dock") return;
  clearTimeout(timer);
  timer = setTimeout(inspect, PAUSE);
}
