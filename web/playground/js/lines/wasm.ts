// Joins a module's source map to the lines of its text.
import type { Text } from "@codemirror/state";
import { callInWorker } from "../helpers/index.js";
import { type Location, normalize, type Table } from "./locations.js";
import { inSlices } from "./slices.js";

/** `docs/wasm-features.md` describes it. */
interface SourceMap {
  sources: string[];
  mappings: string;
  x_llathe_inlining?: { calls: string; code: string };
}

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** The fields of each segment, no longer relative. */
function* decode(list = ""): Generator<number[], undefined> {
  const totals = [0, 0, 0, 0];
  for (const [segment] of list.matchAll(/[^,]+/g)) {
    let [field, value, scale] = [0, 0, 1];
    for (const character of segment) {
      const digit = DIGITS.indexOf(character);
      [value, scale] = [value + (digit % 32) * scale, scale * 32];
      if (digit >= 32) continue;
      totals[field] = (totals[field] ?? 0) + (value % 2 ? (1 - value) / 2 : value / 2);
      [field, value, scale] = [field + 1, 0, 1];
    }
    yield totals.slice(0, field);
  }
}

/** Gives the segment that holds at an offset. The offsets must not fall. */
function follow(list?: string): (offset: number) => number[] {
  const segments = decode(list);
  let [current, next] = [[] as number[], segments.next().value];
  return (offset) => {
    while (next && (next[0] ?? 0) <= offset) [current, next] = [next, segments.next().value];
    return current;
  };
}

export async function readWasmLocations(wasm: Uint8Array, sourceMap: string, doc: Text, signal: AbortSignal): Promise<Table> {
  const offsets = (await callInWorker("lineOffsets", wasm, { signal })) as Uint32Array;
  const { sources, mappings, x_llathe_inlining: inlining } = JSON.parse(sourceMap) as SourceMap;
  const [paths, calls] = [sources.map(normalize), [undefined] as Table];
  const locate = (source = -1, line = -1, call = 0): Location => ({ path: paths[source] ?? "", line: line + 1, caller: calls[call] });
  await inSlices(decode(inlining?.calls), signal, (fields) => calls.push(locate(...fields)));

  const [mappingAt, callAt] = [follow(mappings), follow(inlining?.code)];
  const table: Table = new Array(doc.lines);
  await inSlices(doc.iterLines(), signal, (text, index) => {
    // The last mapping does not say where it ends, so only instructions get one.
    const offset = /^ {4,}\w/.test(text) && offsets[index];
    if (!offset) return;
    const [, source, line] = mappingAt(offset);
    table[index] = locate(source, line, callAt(offset)[1]);
  });
  return table;
}
