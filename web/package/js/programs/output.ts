// What a program prints: kept for the result, and passed on while it runs.
import type { Ending, Progress, WrittenMemory } from "../bindings.js";
import type { ProgressHandler } from "../engine/engine.js";
import type { Console } from "./guest.js";

/** How many bytes of each stream are kept. A program that prints more is stopped. */
const MAX_CAPTURED = 1 << 26;
/** How many reports may follow each other at once, and how many milliseconds earn one more. */
const [BURST, INTERVAL] = [4096, 20];

/**
 * Tells a handler of a run and its output. Nothing can interrupt a program to send what was held back, so each piece
 * goes at once for as long as they are few. Then whole lines do, and then whatever has gathered every 20 ms.
 * @internal
 */
export class Relay {
  readonly #handler: ProgressHandler | undefined;
  #held = { stdout: "", stderr: "" };
  #credit = BURST;
  #start = 0;
  #last = 0;
  #sent = 0;
  /** The milliseconds that the handler has taken. */
  #overhead = 0;

  constructor(handler: ProgressHandler | undefined) {
    this.#handler = handler;
  }

  readonly tell = (progress: Progress): void => {
    const { phase, stdout, stderr } = progress;
    if (stdout === undefined && stderr === undefined) {
      this.#handler?.(progress);
      if (phase === "run") this.#start = this.#last = performance.now();
    } else if (this.#handler) {
      this.#held.stdout += stdout ?? "";
      this.#held.stderr += stderr ?? "";
      const now = performance.now();
      this.#credit = Math.min(BURST, this.#credit + (now - this.#last) / INTERVAL);
      this.#last = now;
      const mayGo = this.#credit > BURST / 2 || now - this.#sent >= INTERVAL || (this.#credit >= 1 && (stdout ?? stderr)?.includes("\n"));
      if (mayGo) this.#send();
    }
  };

  /** Sends the rest, and gives the milliseconds that the program has run. */
  finish(): number {
    const time = performance.now() - this.#start - this.#overhead;
    this.#send();
    return time;
  }

  #send(): void {
    const [{ stdout, stderr }, start] = [this.#held, performance.now()];
    if (!stdout && !stderr) return;
    this.#held = { stdout: "", stderr: "" };
    this.#credit = Math.max(0, this.#credit - 1);
    this.#sent = start;
    this.#handler?.({ phase: "run", ...(stdout && { stdout }), ...(stderr && { stderr }) });
    this.#overhead += performance.now() - start;
  }
}

/** Text that comes in small pieces. Added one by one, each would stay a node of its own in the engine's string. */
class Stream {
  readonly decoder = new TextDecoder();
  size = 0;
  #text = "";
  #pieces: string[] = [];

  add(piece: string): void {
    if (this.#pieces.push(piece) === 1024) this.join();
  }

  join(): string {
    return (this.#text += this.#pieces.splice(0).join(""));
  }
}

/** A console that keeps what is printed, and has no files. @internal */
export class Capture implements Console {
  readonly #streams = { stdout: new Stream(), stderr: new Stream() };
  readonly #relay: Relay | undefined;
  readonly #memory: WrittenMemory[] = [];
  #input: Uint8Array;
  #result = "";

  constructor(input = "", relay?: Relay) {
    this.#input = new TextEncoder().encode(input);
    this.#relay = relay;
  }

  get printed(): Pick<Ending, "stdout" | "stderr" | "result" | "memory"> {
    const { stdout, stderr } = this.#streams;
    return { ...(this.#result && { result: this.#result.trimEnd() }), memory: this.#memory, stdout: stdout.join(), stderr: stderr.join() };
  }

  print(descriptor: number, bytes: Uint8Array): boolean {
    const name = descriptor === 1 ? "stdout" : "stderr";
    const stream = this.#streams[name];
    if ((stream.size += bytes.length) > MAX_CAPTURED) return false;
    const text = stream.decoder.decode(bytes, { stream: true });
    stream.add(text);
    this.#relay?.tell({ phase: "run", [name]: text });
    return true;
  }

  keep(text: string, name?: string): boolean {
    if (name === undefined) {
      this.#result += text;
      this.#streams.stdout.add(text);
    } else {
      this.#memory.push({ name, contents: text });
    }
    return true;
  }

  input(): Uint8Array {
    const bytes = this.#input;
    this.#input = new Uint8Array();
    return bytes;
  }
}
