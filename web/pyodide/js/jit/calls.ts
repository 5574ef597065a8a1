// Small modules that stand between a call and its target, so that no call passes through JavaScript.
import {
  compile, type Encoded, functionType, importList, instantiate, Kind, list, name, Op, Section, type Signature, sized,
  Type, TYPE_NAMES, unsigned,
} from "./binary.js";
import type { Callable } from "./image.js";

const ZEROS = new Map<number, Encoded>([
  [Type.I32, [Op.I32Const, 0]],
  [Type.I64, [0x42, 0]],
  [Type.F32, [0x43, new Uint8Array(4)]],
  [Type.F64, [0x44, new Uint8Array(8)]],
]);
/** How many of a call's `i64` arguments are tried as `i32`, when the type of its target is sought. */
const MOST_NARROWED = 6;

const modules = new Map<string, WebAssembly.Module>();
const knownSignatures = new WeakMap<Callable, Signature>();

export function describe({ params, results }: Signature): string {
  const names = (types: number[]) => types.map((type) => TYPE_NAMES.get(type)).join(", ");
  return `(${names(params)}) -> ${names(results) || "void"}`;
}

export function key({ params, results }: Signature): string {
  return String.fromCharCode(...params, 0, ...results, 0);
}

/** Instantiates a module whose one function has the first of `types`, and gives that function. */
function stub(purpose: string, types: Signature[], imports: [Encoded, unknown][], code: () => Encoded): Callable {
  const id = purpose + types.map(key).join("");
  const module = modules.get(id) ?? compile([
    [Section.Type, list(types.map(functionType))],
    [Section.Import, importList(imports.map(([description]) => description))],
    [Section.Function, list([0])],
    [Section.Export, list([[name("f"), Kind.Function, imports.filter(([, value]) => typeof value === "function").length]])],
    [Section.Code, list([sized([list([]), code(), Op.End])])],
  ]);
  modules.set(id, module);
  return instantiate(module, imports.map(([, value]) => value)).f as Callable;
}

function argumentsOf({ params }: Signature): Encoded[] {
  return params.map((_, index) => [Op.LocalGet, unsigned(index)]);
}

/** A function of WebAssembly that traps. */
export function trap(signature: Signature): Callable {
  return stub("trap", [signature], [], () => Op.Unreachable);
}

/** A function of WebAssembly that calls `target`. If that is one too, this throws unless it has the signature. */
export function wrap(signature: Signature, target: Callable): Callable {
  return stub("wrap", [signature], [[[Kind.Function, 0], target]], () => [argumentsOf(signature), Op.Call, 0]);
}

/** A function that calls whatever is put in the one slot of `table`. This closes a cycle of modules. */
export function forward(signature: Signature, table: WebAssembly.Table): Callable {
  const code = () => [argumentsOf(signature), Op.I32Const, 0, Op.CallIndirect, 0, 0];
  return stub("forward", [signature], [[[Kind.Table, Type.FuncRef, 0, 1], table]], code);
}

/** The signature of the function that `dispatch` makes. */
export function withSlot({ params, results }: Signature): Signature {
  return { params: [...params, Type.I32], results };
}

/** A function that calls the slot of `table` which its last argument names. */
export function dispatch(signature: Signature, table: WebAssembly.Table): Callable {
  const code = () => [argumentsOf(withSlot(signature)), Op.CallIndirect, 1, 0];
  return stub("dispatch", [withSlot(signature), signature], [[[Kind.Table, Type.FuncRef, 0, 1], table]], code);
}

/**
 * Whether such a call works where values travel in registers: further arguments are ignored, as is the upper half of an
 * integer, and a result may be ignored or left unset. A callee or caller that reads more than it is given does not work.
 */
export function canAdapt(declared: Signature, actual: Signature): boolean {
  const fit = (given: number[], taken: number[]) =>
    taken.every((type, index) => given[index] === type || (given[index] === Type.I64 && type === Type.I32));
  if (!fit(declared.params, actual.params)) return false;
  if (declared.results.length > 1 || actual.results.length > 1) return String(declared.results) === String(actual.results);
  return actual.results.length === 0 ? declared.results.every((type) => ZEROS.has(type)) : fit(actual.results, declared.results);
}

/** `target`, as a function with the declared signature. */
export function adapt(declared: Signature, actual: Signature, target: Callable): Callable {
  if (key(declared) === key(actual)) return target;
  return stub("adapt", [declared, actual], [[[Kind.Function, 1], target]], () => {
    const passed = argumentsOf(actual).map((get, index) => [get, declared.params[index] === actual.params[index] ? [] : Op.Wrap]);
    const [[wanted], [given]] = [declared.results, actual.results];
    const result = wanted === given ? [] : wanted === undefined ? Op.Drop : given === undefined ? ZEROS.get(wanted) : Op.Wrap;
    return [passed, Op.Call, 0, result ?? []];
  });
}

/**
 * The signature of a function of WebAssembly, if it is near the declared one. JavaScript can only ask for the number
 * of its parameters, and whether it can be imported under a signature.
 */
export function findSignature(target: Callable, declared: Signature): Signature | undefined {
  const known = knownSignatures.get(target);
  if (known) return known;
  for (const signature of candidates(declared, target.length)) {
    try {
      wrap(signature, target);
      knownSignatures.set(target, signature);
      return signature;
    } catch (error) {
      if (!(error instanceof WebAssembly.LinkError)) throw error;
    }
  }
  return undefined;
}

function* candidates(declared: Signature, count: number): Generator<Signature> {
  if (count > declared.params.length) return;
  const given = declared.params.slice(0, count);
  const wide = given.flatMap((type, index) => (type === Type.I64 ? [index] : [])).slice(0, MOST_NARROWED);
  for (let narrowed = 0; narrowed < 1 << wide.length; narrowed++) {
    const params = given.map((type, index) => (wide.includes(index) && (narrowed >> wide.indexOf(index)) & 1 ? Type.I32 : type));
    for (const results of [declared.results, [], ...[...ZEROS.keys()].map((type) => [type])]) yield { params, results };
  }
}
