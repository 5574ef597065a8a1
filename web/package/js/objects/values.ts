// The values of a module. Each holds only a handle, and asks the module for everything else.
import type { Handle, ModuleEdit, Question, Verb } from "../bindings.js";
import { LlatheError, usageError } from "../errors.js";
import type { ModuleState } from "./state.js";

/**
 * Anything that can be an operand. Two objects are the same value if they are `===`.
 *
 * A function or other global is good until it is removed. Any other value is good until it is removed, a pipeline
 * starts, or the pass that looked it up returns. After that, using it throws a `LlatheError` of the kind `stale`.
 */
export abstract class Value {
  /** @internal */
  readonly state: ModuleState;
  readonly #handle: Handle;

  /** @internal */
  constructor(state: ModuleState, handle: Handle) {
    Object.defineProperty(this, "state", { enumerable: false });
    this.state = state;
    this.#handle = handle;
  }

  /** The name, without its `%` or `@`. It is empty if the value is only numbered. */
  get name(): string {
    return this.ask<string>("name");
  }

  set name(name: string) {
    if (this instanceof GlobalValue) this.editModule({ rename: [this.handle, name] });
    else this.edit("rename", [name]);
  }

  /** As IR spells it, such as `i32`. */
  get type(): string {
    return this.ask<string>("type");
  }

  /** The instruction of each use. A function pass sees only those in its own function. */
  get users(): Instruction[] {
    return this.list("users");
  }

  /** Whether this object can still be used. */
  get exists(): boolean {
    try {
      this.ask("name");
      return true;
    } catch (error) {
      if (error instanceof LlatheError && error.kind === "stale") return false;
      throw error;
    }
  }

  /** An instruction or a defined function in full, and anything else as an operand. */
  toString(): string {
    return this.ask<string>("text");
  }

  /** @internal */
  get handle(): Handle {
    this.state.requireCurrent(this.#handle, this);
    return this.#handle;
  }

  /** @internal */
  ask<T>(question: Question): NoInfer<T> {
    return this.state.operate<T>({ ask: [question, this.handle] });
  }

  /** @internal */
  list<T extends Value>(question: Question): T[] {
    return this.ask<Handle[]>(question).map((handle) => wrap(this.state, handle) as T);
  }

  /** @internal */
  edit(verb: Verb, words: string[] = [], values: Value[] = []): Value | undefined {
    const handles = values.map((value) => handleIn(this.state, value));
    const made = this.state.operate<Handle | null>({ editBody: [this.handle, [verb, words, handles]] });
    return made ? wrap(this.state, made) : undefined;
  }

  /** @internal */
  editModule(edit: ModuleEdit): Value[] {
    return editModule(this.state, edit);
  }
}

/** A constant that is not a global. An intrinsic that a call names is one too. */
export class Constant extends Value {
  /** The value of an integer, read as signed, except that `true` is 1. */
  get integer(): bigint | undefined {
    const text = this.ask<string | null>("integer");
    return text === null ? undefined : BigInt({ true: "1", false: "0" }[text] ?? text);
  }
}

/** A variable, an alias or a function. As a value it is an address. */
export class GlobalValue extends Value {
  /** The type of what it points to, such as `[4 x i8]` or `i32 (ptr)`. */
  get valueType(): string {
    return this.ask<string>("valueType");
  }

  /** A keyword such as `external` or `internal`. */
  get linkage(): string {
    return this.ask<string>("linkage");
  }

  set linkage(linkage: string) {
    this.editModule({ setLinkage: [this.handle, linkage] });
  }

  /** Whether it is defined elsewhere. */
  get isDeclaration(): boolean {
    return this.ask<boolean>("isDeclaration");
  }

  /** The first value of a variable. */
  get initializer(): Constant | GlobalValue | undefined {
    return this.list<Constant | GlobalValue>("initializer")[0];
  }
}

/** A function. A declaration has no parameters or blocks to list. */
export class IrFunction extends GlobalValue {
  get parameters(): Parameter[] {
    return this.list("parameters");
  }

  /** In the order of the text. The first is the entry. */
  get blocks(): Block[] {
    return this.list("blocks");
  }

  get instructions(): Instruction[] {
    return this.blocks.flatMap((block) => block.instructions);
  }

  /** Adds an empty block at the end. This gives a declaration its body. */
  addBlock(name = ""): Block {
    if (!this.isDeclaration) return this.edit("addBlock", [name]) as Block;
    const entry = this.editModule({ define: this.handle })[0] as Block;
    entry.name = name;
    return entry;
  }

  /**
   * Makes every direct call of this function call `other`, and gives those calls. If the signatures differ, it throws
   * and changes nothing.
   */
  replaceCallsWith(other: IrFunction): Instruction[] {
    return this.editModule({ replaceCalls: [this.handle, handleIn(this.state, other)] }) as Instruction[];
  }
}

/** A value that belongs to one function. */
export abstract class LocalValue extends Value {
  get function(): IrFunction {
    return wrap(this.state, ["function", this.handle[1], 0]) as IrFunction;
  }

  /** Makes every use of this value use `other`, which must have the same type. */
  replaceAllUsesWith(other: Value): void {
    this.edit("replaceAllUses", [], [other]);
  }
}

export class Parameter extends LocalValue {}

export class Block extends LocalValue {
  get instructions(): Instruction[] {
    return this.list("instructions");
  }

  /** The target of each edge out of it. */
  get successors(): Block[] {
    return this.list("successors");
  }

  /** The origin of each edge into it, in no particular order. */
  get predecessors(): Block[] {
    return this.list("predecessors");
  }

  /** A builder that appends to this block. */
  atEnd(): Builder {
    return new Builder(this);
  }

  /** Removes a block that nothing branches to. Phis lose their entries for it, and other uses of its values become poison. */
  erase(): void {
    this.edit("erase");
  }
}

export class Instruction extends LocalValue {
  /** The keyword, such as `add` or `getelementptr`. */
  get opcode(): string {
    return this.ask<string>("opcode");
  }

  /** The condition of an `icmp` or `fcmp`, such as `slt`. */
  get predicate(): string | undefined {
    return this.ask<string | null>("predicate") ?? undefined;
  }

  /** Keywords such as `nsw` and `inbounds`. */
  get flags(): string[] {
    return this.ask<string>("flags").split(" ").filter(Boolean);
  }

  /** In the order of the text, blocks included. So a call's first operand is its callee. */
  get operands(): Value[] {
    return this.list("operands");
  }

  /** What a `call`, `invoke` or `callbr` calls. */
  get callee(): Value | undefined {
    return ["call", "invoke", "callbr"].includes(this.opcode) ? this.operands[0] : undefined;
  }

  /** The arguments of a call. */
  get arguments(): Value[] {
    return this.list("arguments");
  }

  get block(): Block {
    return this.list("block")[0] as Block;
  }

  /** Whether it must stay even if its result is unused. */
  get hasSideEffects(): boolean {
    return this.ask<boolean>("hasSideEffects");
  }

  /** Changes one operand to another of the same type. */
  setOperand(index: number, value: Value): void {
    this.edit({ setOperand: index }, [], [value]);
  }

  /** Adds an entry to a phi. */
  addIncoming(value: Value, origin: Block): void {
    this.edit("addIncoming", [], [value, origin]);
  }

  /** A builder that emits just before this instruction, with its debug location. */
  before(): Builder {
    return new Builder(this);
  }

  moveBefore(next: Instruction): void {
    this.edit("move", [], [next]);
  }

  /** Moves this instruction and the rest of its block to a new block, which the old one then branches to. */
  splitBlock(): Block {
    return this.edit("split") as Block;
  }

  /** Makes every use use `other`, and erases this instruction. */
  replaceWith(other: Value): void {
    if (other === this) return;
    this.replaceAllUsesWith(other);
    this.erase();
  }

  /** Removes an instruction that nothing uses. */
  erase(): void {
    this.edit("erase");
  }
}

/** Emits instructions, in order, at one point of a function. */
export class Builder {
  readonly #point: Block | Instruction;

  /** @internal */
  constructor(point: Block | Instruction) {
    this.#point = point;
  }

  /**
   * Emits one instruction that is written as IR: ``builder.emit`%twice = shl ${x.type} ${x}, 1` ``. A `Value` in the
   * template becomes an operand, and anything else becomes text. Globals and struct types can also be named.
   */
  emit(template: TemplateStringsArray, ...parts: (Value | string | number | bigint)[]): Instruction {
    const words: string[] = [];
    const values: Value[] = [];
    let word = "";
    template.raw.forEach((text, index) => {
      const part = parts[index] ?? "";
      word += text;
      if (part instanceof Value) {
        words.push(word);
        values.push(part);
        word = "";
      } else {
        word += String(part);
      }
    });
    return this.#point.edit("insert", [...words, word], values) as Instruction;
  }
}

const CLASSES = {
  function: IrFunction,
  global: GlobalValue,
  constant: Constant,
  parameter: Parameter,
  block: Block,
  instruction: Instruction,
};

/** @internal */
export function wrap(state: ModuleState, handle: Handle): Value {
  return state.intern(handle, () => new CLASSES[handle[0]](state, handle));
}

/** @internal */
export function editModule(state: ModuleState, edit: ModuleEdit): Value[] {
  return state.operate<Handle[]>({ editModule: edit }).map((handle) => wrap(state, handle));
}

/** The handle of a value that is to be used in the module of `state`. @internal */
export function handleIn(state: ModuleState, value: Value): Handle {
  if (!(value instanceof Value)) throw usageError("expected a value of the module");
  if (value.state !== state) throw usageError("this value belongs to another module");
  return value.handle;
}
