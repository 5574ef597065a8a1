// One instance of llathe's WebAssembly, and the way that calls cross into it.
import { createBindings, type ErrorDetails, type InputName, type Progress, type Request } from "../bindings.js";
import { LlatheError } from "../errors.js";
import type { Input } from "../sources.js";
import { lackedPart, MissingPart, type Parts } from "./parts.js";

type Bindings = ReturnType<typeof createBindings>;

export type ProgressHandler = (progress: Progress) => void;

export interface Reply<T> {
  value: T;
  /** The text or WebAssembly that the call made. */
  output: Uint8Array<ArrayBuffer>;
}

export class Engine {
  readonly #bindings = createBindings();
  readonly #core: { memory: WebAssembly.Memory };
  #isBroken = false;

  constructor(wasm: WebAssembly.Module, parts: Parts = {}) {
    this.#core = this.#bindings.initSync({ module: wasm });
    for (const [name, part] of Object.entries(parts)) link(name, part, this.#core);
  }

  /** Whether a trap or an exception cut a call short. Nothing unwinds in the instance, so it is of no use after that. */
  get isBroken(): boolean {
    return this.#isBroken;
  }

  get memorySize(): number {
    return this.#core.memory.buffer.byteLength;
  }

  /** Every call of the bindings goes through here. */
  use<T>(work: (bindings: Bindings) => T): T {
    if (this.#isBroken) {
      throw new LlatheError({ kind: "stale", message: "this module was lost when an earlier call broke off" });
    }
    try {
      return work(this.#bindings);
    } catch (cause) {
      this.#isBroken = true;
      throw this.#explain(cause);
    }
  }

  call<T>(request: Request, inputs: readonly Input[], onProgress?: ProgressHandler): Reply<T> {
    let output = new Uint8Array();
    const channel = {
      wantsProgress: onProgress !== undefined,
      progress: (json: string) => onProgress?.(JSON.parse(json) as Progress),
      output: (bytes: Uint8Array) => (output = new Uint8Array(bytes)),
    };
    const [names, bytes] = join(inputs);
    const json = JSON.stringify(request);
    const value = decode<T>(this.use((bindings) => bindings.call(json, JSON.stringify(names), bytes, channel)));
    return { value, output };
  }

  #explain(cause: unknown): unknown {
    if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) return cause;
    const part = lackedPart(this.#core);
    if (part) return new MissingPart(part);
    const panic = this.#panicMessage();
    // A failed allocation aborts without a panic.
    if (panic?.includes("capacity overflow") ?? /unreachable|alloc/i.test(cause.message)) {
      return new LlatheError({ kind: "memory", message: "llathe ran out of memory" }, { cause });
    }
    return new LlatheError({ kind: "internal", message: `this is a bug in llathe: ${panic ?? cause.message}` }, { cause });
  }

  #panicMessage(): string | undefined {
    try {
      return this.#bindings.panicMessage();
    } catch {
      return undefined;
    }
  }
}

/** A part puts its entries in a table of the core, so nothing more has to be done with it. */
function link(name: string, part: WebAssembly.Module, main: object): void {
  try {
    new WebAssembly.Instance(part, { main: main as WebAssembly.ModuleImports });
  } catch (cause) {
    throw new LlatheError({ kind: "load", message: `llathe-${name}.wasm is not of the same build as the core` }, { cause });
  }
}

/** The value of a reply. A failure is thrown. */
export function decode<T>(json: string, options?: ErrorOptions): Reply<T>["value"] {
  const reply = JSON.parse(json) as { value: T; failure?: ErrorDetails; rendered?: string | null };
  if (reply.failure) throw new LlatheError({ ...reply.failure, ...(reply.rendered && { rendered: reply.rendered }) }, options);
  return reply.value;
}

function join(inputs: readonly Input[]): [InputName[], Uint8Array] {
  const parts = inputs.map(({ name, text }) => ({
    name,
    bytes: typeof text === "string" ? new TextEncoder().encode(text) : text,
  }));
  const names = parts.map(({ name, bytes }) => ({ name, length: bytes.length }));
  if (parts.length === 1 && parts[0]) return [names, parts[0].bytes];
  const joined = new Uint8Array(names.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const { bytes } of parts) {
    joined.set(bytes, offset);
    offset += bytes.length;
  }
  return [names, joined];
}
