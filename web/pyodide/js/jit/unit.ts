// A file that has been added to an engine, and the things that it defines.
import { Refusal, WasmFile } from "./binary.js";
import type { Callable, Image, Sym } from "./image.js";
import { ObjectFile } from "./object.js";
import type { Process } from "./process.js";
import { SideModule } from "./side-module.js";

/** A function's place in the table, once it has one. */
interface Slot {
  address?: number;
}

export class Unit {
  readonly #process: Process;
  /** The file, until it is linked. */
  image: Image | undefined;
  readonly definitions = new Map<Sym, Definition>();
  #allocation: number | undefined;
  memoryBase = 0;
  tableBase = 0;

  constructor(process: Process, bytes: Uint8Array<ArrayBuffer>) {
    this.#process = process;
    this.image = read(new WasmFile(bytes));
    const slots = new Map<number | undefined, Slot>();
    for (const symbol of this.image.symbols.filter(({ isDefined }) => isDefined)) {
      // An alias has the address of its function.
      const slot = (symbol.index !== undefined && slots.get(symbol.index)) || {};
      slots.set(symbol.index, slot);
      this.definitions.set(symbol, new Definition(process, this, symbol, slot));
    }
  }

  get isLinked(): boolean {
    return this.image === undefined;
  }

  /** Gives the unit its memory and its slots, unless it has them. */
  place({ size, alignment, slots }: Image): void {
    if (this.#allocation !== undefined) return;
    this.#allocation = this.#process.allocate(size + alignment);
    this.memoryBase = Math.ceil(this.#allocation / alignment) * alignment;
    this.tableBase = this.#process.reserveSlots(slots);
  }

  release(): void {
    for (const definition of this.definitions.values()) definition.retire();
    if (this.#allocation !== undefined) this.#process.free(this.#allocation);
  }
}

export class Definition {
  readonly #process: Process;
  readonly #slot: Slot;
  /** The function or item, once its unit is loaded. */
  value: unknown;
  /** Whether another unit has been linked against it. */
  isShared = false;

  constructor(process: Process, readonly unit: Unit, readonly symbol: Sym, slot: Slot) {
    [this.#process, this.#slot] = [process, slot];
  }

  /** A function gets its slot when that is first asked for. */
  get address(): number {
    const { kind, offset, name } = this.symbol;
    if (kind === "item") throw new Refusal(`@${name} is a global or a table of WebAssembly, which has no address`);
    if (kind === "data") return this.unit.memoryBase + (offset ?? 0);
    if (this.#slot.address === undefined) {
      this.#slot.address = offset === undefined ? this.#process.reserveSlots(1) : this.unit.tableBase + offset;
      if (this.unit.isLinked) this.publish();
    }
    return this.#slot.address;
  }

  /** Puts a function in its slot, if it has one. */
  publish(): void {
    const { name, signature } = this.symbol;
    const { address } = this.#slot;
    if (address !== undefined && signature && this.value) this.#process.fillSlot(address, this.value as Callable, name, signature);
  }

  retire(): void {
    if (this.#slot.address !== undefined && this.symbol.signature) this.#process.retireSlot(this.#slot.address, this.symbol.signature);
  }
}

function read(file: WasmFile): Image {
  const [linking, dylink] = [file.custom.get("linking"), file.custom.get("dylink.0")];
  if (linking) return new ObjectFile(file, linking);
  if (dylink) return new SideModule(file, dylink);
  throw new Refusal("a finished module has a memory of its own; compile it as an object or a side module");
}
