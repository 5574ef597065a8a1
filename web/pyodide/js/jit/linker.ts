// Links the files of one execution engine with each other and with the interpreter, each when it is first needed.
//
// All symbols of a group of files are resolved before any of them is loaded, so a refusal changes nothing.
import { damaged, Refusal, type Signature, Type } from "./binary.js";
import { adapt, canAdapt, describe, findSignature, forward, trap, wrap } from "./calls.js";
import { type Callable, type Image, type Placement, type Sym, table } from "./image.js";
import type { Process } from "./process.js";
import { outgrows, SymbolTable } from "./symbols.js";
import { Definition, Unit } from "./unit.js";

/** The address that Python has given for a name. */
type Mappings = (name: string) => number | undefined;

/** What a symbol stands for outside the engine. A function's `value` has the signature that the symbol asks for. */
interface Outside {
  address: number;
  value?: unknown;
}

interface Resolved {
  unit: Unit;
  image: Image;
  targets: Map<Sym, Definition | Outside>;
}

interface Constructor {
  unit: Unit;
  priority: number;
  name: string;
  fn: Callable;
}

const AT_EXIT: Signature = { params: [Type.I32, Type.I32, Type.I32], results: [Type.I32] };
/** An object cannot list destructors. It has constructors with such names instead, which call `__cxa_atexit`. */
const REGISTERS_DESTRUCTORS = /^\.Lregister_(destructors|call_dtors)/;

export class Linker {
  readonly #process: Process;
  readonly #units: Unit[] = [];
  readonly #symbols = new SymbolTable();
  /** What `finalize` has not yet tried. */
  readonly #waiting = new Set<Unit>();
  #constructors: Constructor[] = [];
  readonly #destructors: { address: number; argument: number }[] = [];
  #atExit: Outside | undefined;

  constructor(process: Process) {
    this.#process = process;
  }

  /** Reads an object or a side module, whose bytes it may change. Gives a number for `remove`. */
  add(bytes: Uint8Array<ArrayBuffer>): number {
    const unit = new Unit(this.#process, bytes);
    for (const definition of unit.definitions.values()) this.#symbols.add(definition);
    this.#waiting.add(unit);
    return this.#units.push(unit) - 1;
  }

  /** Frees the names of a file. Its code stays, as others may call it, and so does a weak definition that they share. */
  remove(number: number): void {
    const unit = this.#units[number] as Unit;
    for (const definition of unit.definitions.values()) {
      if (!definition.isShared || definition.symbol.binding !== "weak") this.#symbols.remove(definition);
    }
    this.#waiting.delete(unit);
    this.#constructors = this.#constructors.filter((constructor) => constructor.unit !== unit);
  }

  /** Links all files. One that is refused is only tried again when it is needed, so that it does not hold up the rest. */
  finalize(mappings: Mappings): void {
    for (const unit of this.#waiting) {
      this.#waiting.delete(unit);
      this.#link(unit, mappings);
    }
  }

  /** The address of a definition that is linked already. */
  linkedAddress(name: string): number | undefined {
    const definition = this.#symbols.get(name);
    return definition?.unit.isLinked ? definition.address : undefined;
  }

  /** The address of a definition, for which no more is linked than it needs. */
  address(name: string, mappings: Mappings): number | undefined {
    const definition = this.#symbols.get(name);
    if (definition) this.#link(definition.unit, mappings);
    return definition?.address;
  }

  /** Runs those that have not run yet. */
  runConstructors(): void {
    this.#construct(() => true);
  }

  runDestructors(): void {
    this.#construct(({ name }) => REGISTERS_DESTRUCTORS.test(name));
    for (let next; (next = this.#destructors.pop()); ) {
      const fn = this.#process.functionAt(next.address);
      if (fn) this.#process.run(fn, "a destructor", [next.argument]);
    }
  }

  close(): void {
    for (const unit of this.#units.splice(0)) unit.release();
    if (this.#atExit) this.#process.retireSlot(this.#atExit.address, AT_EXIT);
  }

  #construct(isDue: (constructor: Constructor) => boolean): void {
    const due = this.#constructors.filter(isDue).sort((a, b) => a.priority - b.priority);
    this.#constructors = this.#constructors.filter((constructor) => !isDue(constructor));
    for (const { fn, name } of due) this.#process.run(fn, `the constructor @${name}`, []);
  }

  #link(root: Unit, mappings: Mappings): void {
    const group = this.#gather(root, mappings);
    for (const { unit, image } of group) unit.place(image);
    const forwarded = new Map<Definition, WebAssembly.Table>();
    const constructors: Constructor[] = [];
    try {
      for (const resolved of group) constructors.push(...this.#load(resolved, forwarded));
    } catch (error) {
      for (const { unit } of group) for (const definition of unit.definitions.values()) definition.value = undefined;
      const isRejected = [WebAssembly.CompileError, WebAssembly.LinkError, RangeError].some((kind) => error instanceof kind);
      throw isRejected ? new Refusal(`the module cannot be loaded: ${(error as Error).message}`) : error;
    }
    for (const [definition, slot] of forwarded) slot.set(0, definition.value as Callable);
    for (const resolved of group) this.#commit(resolved);
    for (const constructor of constructors) this.#constructors.push(constructor);
  }

  /** `root` and the units that it needs, as far as they are not linked. Each follows those that it needs, but for cycles. */
  #gather(root: Unit, mappings: Mappings): Resolved[] {
    const [group, seen, missing] = [[] as Resolved[], new Set<Unit>(), new Set<string>()];
    const work: (Unit | Resolved)[] = [root];
    for (let next; (next = work.pop()); ) {
      if (!(next instanceof Unit)) group.push(next);
      else if (next.image && !seen.has(next)) {
        const resolved: Resolved = { unit: next, image: next.image, targets: new Map() };
        seen.add(next);
        work.push(resolved);
        for (const symbol of next.image.symbols) {
          const target = this.#resolve(next, symbol, mappings);
          if (target) resolved.targets.set(symbol, target);
          else missing.add(`@${symbol.name}`);
          if (target instanceof Definition && target.unit !== next) work.push(target.unit);
        }
      }
    }
    if (missing.size === 0) return group;
    const [verb, pronoun] = missing.size === 1 ? ["is", "it"] : ["are", "them"];
    throw new Refusal(`${[...missing].join(", ")} ${verb} not defined; add a module that defines ${pronoun}, or use \`add_symbol\``);
  }

  #resolve(unit: Unit, symbol: Sym, mappings: Mappings): Definition | Outside | undefined {
    const { name, kind, binding, signature } = symbol;
    const own = unit.definitions.get(symbol);
    if (own && (binding !== "weak" || kind === "item")) return own;
    const definition = this.#symbols.get(name) ?? own;
    if (definition) {
      if (own && outgrows(own, definition)) {
        throw new Refusal(`@${name} needs ${symbol.zeros} bytes, but an earlier module has made it with ${definition.symbol.zeros}`);
      }
      if (signature) checkCall(name, signature, definition.symbol.signature ?? "it is a variable");
      return definition;
    }
    if (kind === "item") {
      const value = this.#process.item(name);
      return value === undefined ? undefined : { address: 0, value };
    }
    const mapped = mappings(name);
    const found = mapped === undefined ? this.#builtIn(name) ?? this.#process.address(name) : { address: mapped };
    if (!found?.address && binding === "weak") return { address: 0, value: signature && trap(signature) };
    if (!found || !signature) return found;
    const fn = "isData" in found && found.isData ? undefined : this.#process.functionAt(found.address);
    if (!fn) throw new Refusal(`@${name} is called, but there is no function at its address, ${found.address}`);
    const taken = fn.length === signature.params.length ? "other types" : `${fn.length} arguments`;
    const actual = findSignature(fn, signature) ?? `it takes ${taken}`;
    return { address: found.address, value: adapt(signature, checkCall(name, signature, actual), fn) };
  }

  /** Destructors belong to the engine, as its code is gone by the time that the process ends. */
  #builtIn(name: string): Outside | undefined {
    if (name === "__dso_handle") return { address: 0 };
    if (name !== "__cxa_atexit") return undefined;
    if (!this.#atExit) {
      const register = (address: number, argument: number) => (this.#destructors.push({ address, argument }), 0);
      this.#atExit = { address: this.#process.reserveSlots(1) };
      this.#process.fillSlot(this.#atExit.address, wrap(AT_EXIT, register as Callable), name, AT_EXIT);
    }
    return this.#atExit;
  }

  #load({ unit, image, targets }: Resolved, forwarded: Map<Definition, WebAssembly.Table>): Constructor[] {
    const targetOf = (symbol: Sym) => {
      const target = targets.get(symbol);
      if (!target) throw damaged();
      return target;
    };
    const placement: Placement = {
      process: this.#process,
      memoryBase: unit.memoryBase,
      tableBase: unit.tableBase,
      isOwn: (symbol) => targetOf(symbol) === unit.definitions.get(symbol),
      address: (symbol) => targetOf(symbol).address,
      value(symbol) {
        const target = targetOf(symbol);
        if (!(target instanceof Definition && symbol.signature && target.symbol.signature)) return target.value;
        if (!target.value && !forwarded.has(target)) forwarded.set(target, table(1));
        const fn = target.value ?? forward(target.symbol.signature, forwarded.get(target) as WebAssembly.Table);
        return adapt(symbol.signature, target.symbol.signature, fn as Callable);
      },
    };
    for (const [symbol, value] of image.load(placement)) (unit.definitions.get(symbol) as Definition).value = value;
    return image.constructors.map(({ priority, symbol }) => {
      return { unit, priority, name: symbol.name, fn: placement.value(symbol) as Callable };
    });
  }

  #commit({ unit, targets }: Resolved): void {
    unit.image = undefined;
    this.#waiting.delete(unit);
    for (const target of targets.values()) if (target instanceof Definition && target.unit !== unit) target.isShared = true;
    for (const [symbol, definition] of unit.definitions) {
      if (targets.get(symbol) === definition) definition.publish();
      else {
        this.#symbols.remove(definition);
        unit.definitions.delete(symbol);
      }
    }
  }
}

/** `actual` is the callee's signature, or what is wrong with the callee. */
function checkCall(name: string, declared: Signature, actual: Signature | string): Signature {
  if (typeof actual !== "string" && canAdapt(declared, actual)) return actual;
  const reason = typeof actual === "string" ? actual : `it is ${describe(actual)}`;
  throw new Refusal(`@${name} is called as ${describe(declared)}, but ${reason}; declare it as it is defined`);
}
