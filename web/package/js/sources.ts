import { usageError } from "./errors.js";

/** LLVM IR as text, or as bitcode in a `Uint8Array`. The name is for error messages. */
export type Source = string | Uint8Array | { name: string; text: string | Uint8Array };

/** One input, or several that are linked into one module. */
export type Sources = Source | readonly Source[];

/** @internal */
export interface Input {
  name: string;
  text: string | Uint8Array;
}

/** Bytes from any realm, which `instanceof` would not recognize. @internal */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && Object.prototype.toString.call(value) === "[object Uint8Array]";
}

/** Names each source. Bytes are copied, as the caller may reuse them before the work begins. @internal */
export function toInputs(sources: Sources): Input[] {
  const list = (Array.isArray(sources) ? sources : [sources]) as readonly (Source | null | undefined)[];
  if (list.length === 0) throw usageError("there is no input");
  return list.map((source, index) => {
    const unnamed = list.length === 1 ? "<input>" : `<input ${index + 1}>`;
    const { name, text } = typeof source === "string" || isBytes(source) ? { name: unnamed, text: source } : { ...source };
    if (typeof name === "string" && typeof text === "string") return { name, text };
    if (typeof name === "string" && isBytes(text)) return { name, text: new Uint8Array(text) };
    throw usageError("an input must be a string, a Uint8Array, or an object with `name` and `text`");
  });
}
