// The values of a call from `ctypes`, which passes a `bigint` for an integer of 64 bits and a `number` for all else.
//
// Its prototype may not fit the function. A value that JavaScript then fails to convert would end Pyodide.
import { Refusal, type Signature, Type } from "./binary.js";
import { describe } from "./calls.js";

const FFI_ABI = 2;
/** libffi's codes of types. */
const [VOID, FLOATING, WIDE] = [0, [2, 3], [11, 12]];
/** How many bytes above the stack pointer an `ffi_cif` is looked for. */
const [CIF_REACH, CIF_REACH_PER_ARGUMENT] = [256, 64];

/** The arguments as the function takes them. As in a call from another module, only their upper halves may be dropped. */
export function fitArguments(args: unknown[], signature: Signature, what: string): unknown[] {
  const { params } = signature;
  const refuse = (reason: string) => new Refusal(`${what} is ${describe(signature)}, but its ctypes prototype ${reason}`);
  // A variadic function gets no pointer to further arguments if there are none.
  if (args.length < params.length - Number(params.at(-1) === Type.I32)) throw refuse("has too few arguments");
  for (let index = 0; index < Math.min(args.length, params.length); index++) {
    const [type, value] = [params[index], args[index]];
    if (typeof value === "bigint") {
      if (type === Type.I32) args[index] = Number(BigInt.asIntN(32, value));
      else if (type !== Type.I64) throw refuse(`has an integer as argument ${index + 1}`);
    } else if (type === Type.I64) {
      throw refuse(`needs c_int64 or c_uint64 as argument ${index + 1}; c_long, c_size_t and pointers have 32 bits here`);
    } else if (type === Type.I32 && !Number.isInteger(value)) {
      throw refuse(`has a floating-point number as argument ${index + 1}`);
    }
  }
  return args;
}

/** Digits convert to both a `number` and a `bigint`, so this suits any type of result. */
export const ZERO = "0";

/** The result as the caller can take it. `expected` gives libffi's code for the type in the prototype, if that is known. */
export function fitResult(result: unknown, signature: Signature, what: string, expected: () => number | undefined): unknown {
  if (result === undefined) return ZERO;
  const number = Number(result);
  if (number === (number | 0) && !Object.is(number, -0)) return String(number);
  const type = expected();
  if (type === undefined || type === VOID || (typeof result === "bigint" ? WIDE : FLOATING).includes(type)) return result;
  const hint = typeof result === "bigint" ? "; use c_int64 or c_uint64, as c_long has 32 bits here" : "";
  throw new Refusal(`${what} is ${describe(signature)}, but its ctypes prototype cannot take the result ${result}${hint}`);
}

/**
 * The code of the result's type in the `ffi_cif` of the call that `ctypes` is making. That is a local variable of its
 * caller, and starts with the ABI, the number of arguments and the address of their types, which are last on the stack.
 * This finds nothing if more has been put on the stack: copies of structures, or variadic arguments.
 */
export function findResultType(word: (address: number) => number, stack: number, count: number): number | undefined {
  for (let cif = stack; cif < stack + CIF_REACH + CIF_REACH_PER_ARGUMENT * count; cif += 4) {
    // The code is the upper half of the second word of an `ffi_type`.
    if (word(cif + 8) === stack && word(cif + 4) === count && word(cif) === FFI_ABI) return word(word(cif + 12) + 4) >>> 16;
  }
  return undefined;
}
