// Finds the parts of a WebAssembly file, as views of its bytes.

const HEADER_SIZE = 8;
const CODE = 10;
const DATA = 11;
const DATA_COUNT = 12;

export class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  /** A LEB128 number that is not negative. */
  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  /** Bytes that follow their count. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

function sections(wasm) {
  const [file, found] = [new Reader(wasm.subarray(HEADER_SIZE)), []];
  while (file.at < file.bytes.length) {
    const [start, id, content] = [file.at, file.number(), file.sized()];
    found.push({ id, content, whole: file.bytes.subarray(start, file.at) });
  }
  return found;
}

function entries(wasm, id, readEntry) {
  const section = new Reader(sections(wasm).find((it) => it.id === id).content);
  return Array.from({ length: section.number() }, () => readEntry(section));
}

export function functionBodies(wasm) {
  return entries(wasm, CODE, (section) => section.sized());
}

/** The segments must be active and at constant addresses. */
export function dataSegments(wasm) {
  return entries(wasm, DATA, (section) => {
    // The flags and `i32.const` come before the address, and `end` after it.
    section.at += 2;
    const address = section.number();
    section.at += 1;
    return { address, bytes: section.sized() };
  });
}

export function withoutData(wasm) {
  const others = sections(wasm).filter(({ id }) => id !== DATA && id !== DATA_COUNT);
  return Buffer.concat([wasm.subarray(0, HEADER_SIZE), ...others.map(({ whole }) => whole)]);
}
