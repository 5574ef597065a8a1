// The exports of `llathe.wasm`, for Python. Whatever breaks off a call becomes a reply, and the next has a new instance.
import { Engine } from "../../package/js/engine/engine.js";
import { LlatheError } from "../../package/js/errors.js";
import { type PythonSystem, runCommand } from "./command.js";

type Operate = (operation: string) => string;
type RunScript = (index: number, stage: string, fn: number | undefined, operate: Operate) => string | undefined;

/** Beyond this size, memory is only taken when it is needed. */
const MOST_TO_RESERVE_AT = 1 << 30;

export class Service {
  readonly #wasm: WebAssembly.Module;
  #engine: Engine | undefined;
  #memorySize = 0;

  constructor(wasm: BufferSource) {
    this.#wasm = new WebAssembly.Module(wasm);
  }

  /** The reply, and the text or WebAssembly that the call made. */
  call(request: string, inputs: string, bytes: Uint8Array): [string, Uint8Array] {
    let output = new Uint8Array();
    const channel = { wantsProgress: false, progress() {}, output: (made: Uint8Array) => (output = new Uint8Array(made)) };
    return [reply(() => this.#current().use(({ call }) => call(request, inputs, bytes, channel))), output];
  }

  operate(module: number, operation: string): string {
    return reply(() => this.#current().use(({ operate }) => operate(module, operation)));
  }

  closeModule(module: number): void {
    // A broken instance has taken its modules with it.
    const engine = this.#engine;
    if (engine?.isBroken === false) reply(() => engine.use(({ closeModule }) => (closeModule(module), "")));
  }

  runPipeline(module: number, plan: string, runScript: RunScript = () => undefined): string {
    return reply(() => {
      const engine = this.#current();
      return engine.use(({ runPipeline }) => runPipeline(module, plan, { run: supervise(engine, runScript) }));
    });
  }

  /** A command does not free what it has made, so it has an instance of its own. */
  runCommand(words: Iterable<string>, system: PythonSystem): number {
    return runCommand(new Engine(this.#wasm), [...words], system);
  }

  #current(): Engine {
    if (this.#engine?.isBroken !== false) {
      this.#engine = new Engine(this.#wasm);
      this.#engine.use(({ useSnakeCase }) => useSnakeCase());
    } else if (this.#engine.memorySize > this.#memorySize) {
      this.#reserve(this.#engine);
    }
    this.#memorySize = this.#engine.memorySize;
    return this.#engine;
  }

  /**
   * The allocator grows the memory by single pages as modules stay open, and V8 collects garbage whenever a large memory
   * has grown. A block that is taken and given back has it grow by a quarter at a time.
   */
  #reserve(engine: Engine): void {
    if (engine.memorySize > MOST_TO_RESERVE_AT) return;
    engine.use(({ initSync }) => {
      const [exports, size] = [initSync({ module: this.#wasm }), engine.memorySize / 4];
      exports.__wbindgen_free(exports.__wbindgen_malloc(size, 1), size, 1);
    });
  }
}

/** Keeps a script from using its `operate` once it has returned, and a pipeline from going on in a broken instance. */
function supervise(engine: Engine, runScript: RunScript): RunScript {
  return (index, stage, fn, operate) => {
    let isRunning = true;
    let breakage: unknown;
    const checked = (operation: string) => {
      if (!isRunning) throw new LlatheError({ kind: "stale", message: "the pass that this belongs to has ended" });
      try {
        return engine.use(() => operate(operation));
      } catch (error) {
        throw (breakage ??= error);
      }
    };
    try {
      const thrown = runScript(index, stage, fn, (operation) => reply(() => checked(operation)));
      if (breakage) throw breakage;
      return engine.use(() => thrown);
    } finally {
      isRunning = false;
    }
  };
}

function reply(work: () => string): string {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) return failure("memory", "llathe ran out of memory");
    if (error instanceof LlatheError) return failure(error.kind, error.message);
    throw error;
  }
}

function failure(kind: string, message: string): string {
  return JSON.stringify({ failure: { kind, message }, rendered: null });
}
