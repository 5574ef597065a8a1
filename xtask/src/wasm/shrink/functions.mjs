import binaryen from "binaryen";

/** What Binaryen knows of each function of a module, imported or not. */
export function functionsOf(module) {
  return Array.from({ length: module.getNumFunctions() }, (_, index) => binaryen.getFunctionInfo(module.getFunctionByIndex(index)));
}

const HEADER_SIZE = 8;
const CODE_SECTION = 10;

/** The encoded body of each function that a module defines. */
export function bodiesOf(module) {
  const bytes = module.emitBinary();
  let at = HEADER_SIZE;
  const number = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  const sized = () => {
    const length = number();
    return bytes.subarray(at, (at += length));
  };
  while (number() !== CODE_SECTION) sized();
  // The section's size comes before its count.
  number();
  return Array.from({ length: number() }, sized);
}
