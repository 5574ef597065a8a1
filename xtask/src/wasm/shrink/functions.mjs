import binaryen from "binaryen";

/** What Binaryen knows of each function of a module, imported or not. */
export function functionsOf(module) {
  return Array.from({ length: module.getNumFunctions() }, (_, index) => binaryen.getFunctionInfo(module.getFunctionByIndex(index)));
}

/** The bytes of a module, with or without the names of its functions. */
export function emit(module, { names }) {
  binaryen.setDebugInfo(names);
  return Buffer.from(module.emitBinary());
}
