// Has an object's code trap before it overflows the stack in memory, below which lies the interpreter's own data.
//
// Each use of the stack pointer has a relocation, and so room for a call instead. The functions that are called are
// added to the object itself, where they cost least.
import { type Encoded, Op, Reader, Section, type Signature, signed, sized, Type, unsigned, type WasmFile } from "./binary.js";
import { INDEX_SIZE, type Linking, patch, type Relocation } from "./linking.js";

/** The addresses that generated code may give the stack pointer. */
export interface StackBounds {
  low: number;
  high: number;
}

interface Check {
  signature: Signature;
  code(bounds: StackBounds, pointer: Encoded): Encoded;
}

const NO_RESULT = 0x40;
const STACK_ALIGNMENT = 16;
/** A function that calls none has its frame below the stack pointer. Up to this size, the margin has room for it. */
const UNCHECKED_FRAME = 4096;
/** How the address of a dynamic `alloca` is rounded: `i32.sub`, `i32.const -16`, `i32.and`. */
const ROUNDING = [Op.Sub, Op.I32Const, 0x70, Op.And];

const constant = (value: number) => [Op.I32Const, signed(value)];

/** A failed check leaves the stack pointer just out of bounds, which tells its trap from others. */
function trapIf(condition: Encoded, { low }: StackBounds, pointer: Encoded): Encoded {
  return [condition, Op.If, NO_RESULT, constant(low - STACK_ALIGNMENT), Op.GlobalSet, pointer, Op.Unreachable, Op.End];
}

function setter(highest: (bounds: StackBounds, pointer: Encoded) => Encoded): Check {
  const value = [Op.LocalGet, 0];
  return {
    signature: { params: [Type.I32], results: [] },
    code(bounds, pointer) {
      const isOutside = [value, constant(bounds.low), Op.Below, value, highest(bounds, pointer), Op.Above, Op.Or];
      return [trapIf(isOutside, bounds, pointer), value, Op.GlobalSet, pointer];
    },
  };
}

const SET = setter(({ high }) => constant(high));
/** A size just short of 4 GiB, as a negative one is, would raise the pointer and yet leave it in bounds. */
const LOWER = setter((_, pointer) => [Op.GlobalGet, pointer]);

/** Gives the stack pointer, if `size` bytes are free below it. */
function getter(size: number): Check {
  return {
    signature: { params: [], results: [Type.I32] },
    code(bounds, pointer) {
      const value = [Op.GlobalGet, pointer];
      return [trapIf([value, constant(Math.min(bounds.low + size, bounds.high + 1)), Op.Below], bounds, pointer), value];
    },
  };
}

export class StackChecks {
  readonly #code: Uint8Array;
  /** The instructions that each check stands in for. */
  readonly #uses = new Map<Check, Relocation[]>();
  readonly #pointer: Encoded;

  constructor(file: WasmFile, { inCode, symbols }: Linking) {
    const code = (this.#code = file.contents(Section.Code));
    const symbol = symbols.find(({ kind, name, isDefined }) => kind === "item" && name === "__stack_pointer" && !isDefined);
    this.#pointer = unsigned(symbol?.place?.index ?? 0);
    const getters = new Map<number, Check>();
    const checkAt = (offset: number) => {
      if (code[offset - 1] === Op.GlobalSet) return followsRounding(code, offset - 1) ? LOWER : SET;
      const size = frameSize(new Reader(code.subarray(offset + INDEX_SIZE)));
      if (size > UNCHECKED_FRAME && !getters.has(size)) getters.set(size, getter(size));
      return getters.get(size);
    };
    for (const use of inCode) {
      const check = use.meaning === "index" && symbols[use.target] === symbol && checkAt(use.offset);
      if (!check) continue;
      if (!this.#uses.has(check)) this.#uses.set(check, []);
      this.#uses.get(check)?.push(use);
    }
  }

  /** Has the code call functions from `first` on, and gives those. */
  redirect(first: number, bounds: StackBounds): { signature: Signature; body: Encoded }[] {
    return [...this.#uses].map(([check, uses], position) => {
      for (const use of uses) {
        this.#code[use.offset - 1] = Op.Call;
        patch(this.#code, use, first + position);
      }
      return { signature: check.signature, body: sized([0, check.code(bounds, this.#pointer), Op.End]) };
    });
  }
}

/** Whether the operand of the instruction at `offset` is the address of a dynamic `alloca`. */
function followsRounding(code: Uint8Array, offset: number): boolean {
  const endsAt = (end: number) => ROUNDING.every((byte, index) => code[end - ROUNDING.length + index] === byte);
  return endsAt(offset) || [offset - 2, offset - 3].some((tee) => code[tee] === Op.LocalTee && endsAt(tee));
}

/** The most that the instructions after a read of the stack pointer take off it for a fixed frame, alignment included. */
function frameSize(reader: Reader): number {
  const next = () => {
    let opcode;
    while ([Op.LocalGet, Op.LocalSet, Op.LocalTee].includes((opcode = reader.byte()))) reader.unsigned();
    return opcode;
  };
  const operation = () => (next() === Op.I32Const ? { operand: reader.signed(), opcode: next() } : undefined);
  const first = operation();
  const size = first?.opcode === Op.Sub ? first.operand : first?.opcode === Op.Add ? -first.operand : 0;
  const second = size > 0 ? operation() : undefined;
  return second?.opcode === Op.And && second.operand < 0 ? size - second.operand : size;
}
