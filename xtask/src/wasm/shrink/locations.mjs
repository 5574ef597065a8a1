// Clears the source locations that no panic refers to any more. Rust keeps them among the other constants.
import { dataSegments, functionBodies, Reader } from "./sections.mjs";

const I32_CONST = 0x41;
/** A `core::panic::Location` is the address and length of a file name, a line and a column. */
const LOCATION_SIZE = 16;

/** Every number that could be an address in the code or the data, and many that are none. */
function mentionedNumbers(wasm) {
  const numbers = new Set();
  for (const body of functionBodies(wasm)) {
    const reader = new Reader(body);
    for (let at = body.indexOf(I32_CONST); at >= 0; at = body.indexOf(I32_CONST, at + 1)) {
      reader.at = at + 1;
      numbers.add(reader.number());
    }
  }
  for (const { bytes } of dataSegments(wasm)) {
    for (let at = 0; at + 4 <= bytes.length; at += 4) numbers.add(bytes.readUInt32LE(at));
  }
  return numbers;
}

/** Changes the buffer in place. The data must still be in the linker's segments, of which the first has the constants. */
export function clearUnusedLocations(wasm) {
  const [{ address, bytes }] = dataSegments(wasm);
  const mentioned = mentionedNumbers(wasm);
  // Unlike other strings of Rust, the name in a location ends in a zero that is not counted.
  const isFileName = (start, length) => start >= 0 && length < 256 && bytes.toString("latin1", start + length - 3, start + length + 1) === ".rs\0";
  for (let at = 0; at + LOCATION_SIZE <= bytes.length; at += 4) {
    const isLocation = isFileName(bytes.readUInt32LE(at) - address, bytes.readUInt32LE(at + 4));
    if (isLocation && !mentioned.has(address + at)) bytes.fill(0, at, at + LOCATION_SIZE);
  }
}
