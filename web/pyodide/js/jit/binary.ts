// The parts of WebAssembly's binary format that the linker reads and writes.

/** Why a file cannot be loaded or linked. Python raises the message as a `RuntimeError`. */
export class Refusal extends Error {
  override readonly name = "Refusal";
}

export const Section = {
  Custom: 0, Type: 1, Import: 2, Function: 3, Table: 4, Global: 6, Export: 7, Element: 9, Code: 10, Data: 11,
  Tag: 13,
};
export const Kind = { Function: 0, Table: 1, Memory: 2, Global: 3, Tag: 4 };
export const Type = { I32: 0x7f, I64: 0x7e, F32: 0x7d, F64: 0x7c, V128: 0x7b, FuncRef: 0x70, ExternRef: 0x6f };
export const Op = {
  Unreachable: 0, Nop: 0x01, If: 0x04, End: 0x0b, Call: 0x10, CallIndirect: 0x11, ReturnCallIndirect: 0x13, Drop: 0x1a,
  LocalGet: 0x20, LocalSet: 0x21, LocalTee: 0x22, GlobalGet: 0x23, GlobalSet: 0x24, I32Const: 0x41, Below: 0x49, Above: 0x4b,
  Add: 0x6a, Sub: 0x6b, And: 0x71, Or: 0x72, Wrap: 0xa7,
};

export const TYPE_NAMES = new Map(Object.entries(Type).map(([name, code]) => [code, name.toLowerCase()]));

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const FUNCTION_TYPE = 0x60;
const [decoder, encoder] = [new TextDecoder("utf-8", { ignoreBOM: true }), new TextEncoder()];

export interface Signature {
  params: number[];
  results: number[];
}

export interface Import {
  module: string;
  name: string;
  kind: number;
  /** The kind and the type, as they are encoded. */
  description: Uint8Array;
  /** The index of a function's type, the least size of a table, or whether a global is mutable. */
  detail: number;
}

/** An element that a file refers to by its index. */
export function at<T>(list: readonly T[], index: number): T {
  const element = list[index];
  if (element === undefined) throw damaged();
  return element;
}

export function damaged(): Refusal {
  return new Refusal("the object file is damaged");
}

export class Reader {
  offset = 0;

  constructor(readonly bytes: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.offset >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.offset++];
    if (byte === undefined) throw damaged();
    return byte;
  }

  signed(): number {
    const start = this.offset;
    const value = this.unsigned();
    const unused = Math.max(0, 32 - 7 * (this.offset - start));
    return (value << unused) >> unused;
  }

  unsigned(): number {
    for (let value = 0, shift = 0; shift < 35; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    throw damaged();
  }

  /** Bytes that follow their number. */
  sized(): Uint8Array {
    const size = this.unsigned();
    if (size > this.bytes.length - this.offset) throw damaged();
    return this.bytes.subarray(this.offset, (this.offset += size));
  }

  name(): string {
    return decoder.decode(this.sized());
  }

  list<T>(read: (reader: Reader) => T): T[] {
    const elements = [];
    for (let count = this.unsigned(); count > 0; count--) elements.push(read(this));
    return elements;
  }

  /** The sections or subsections from here to the end, each with its id. */
  *parts(): Generator<[number, Reader]> {
    while (!this.isAtEnd) yield [this.byte(), new Reader(this.sized())];
  }
}

/** A module, cut into its sections. */
export class WasmFile {
  readonly #contents = new Map<number, Uint8Array>();
  /** The id of each section, in their order. */
  readonly ids: number[] = [];
  readonly custom = new Map<string, Reader>();
  readonly types: Signature[];
  readonly imports: Import[];
  /** The index of the type of each function, imported or not. */
  readonly functionTypes: number[];

  constructor(readonly bytes: Uint8Array<ArrayBuffer>) {
    if (HEADER.some((byte, index) => bytes[index] !== byte)) throw new Refusal("the object file is not WebAssembly");
    for (const [id, reader] of new Reader(bytes.subarray(HEADER.length)).parts()) {
      this.ids.push(id);
      if (id === Section.Custom) this.custom.set(reader.name(), reader);
      else this.#contents.set(id, reader.bytes);
    }
    this.types = this.list(Section.Type, readSignature);
    this.imports = this.list(Section.Import, readImport);
    const imported = this.importsOf(Kind.Function).map(({ detail }) => detail);
    this.functionTypes = imported.concat(this.list(Section.Function, (reader) => reader.unsigned()));
  }

  /** A section that is absent is an empty list. */
  contents(id: number): Uint8Array {
    return this.#contents.get(id) ?? Uint8Array.of(0);
  }

  list<T>(id: number, read: (reader: Reader) => T): T[] {
    return new Reader(this.contents(id)).list(read);
  }

  importsOf(kind: number): Import[] {
    return this.imports.filter((entry) => entry.kind === kind);
  }

  signature(fn: number): Signature {
    return at(this.types, at(this.functionTypes, fn));
  }
}

function readSignature(reader: Reader): Signature {
  const refuse = () => new Refusal("the object file has a type that the engine does not know");
  if (reader.byte() !== FUNCTION_TYPE) throw refuse();
  const [params, results] = [[...reader.sized()], [...reader.sized()]];
  if (![...params, ...results].every((type) => TYPE_NAMES.has(type))) throw refuse();
  return { params, results };
}

function readImport(reader: Reader): Import {
  const [module, name, start, kind] = [reader.name(), reader.name(), reader.offset, reader.byte()];
  if (kind !== Kind.Function && kind !== Kind.Memory) reader.byte();
  const limits = kind === Kind.Table || kind === Kind.Memory ? reader.byte() : 0;
  if (limits > 1) throw new Refusal("the object file is for wasm64 or for shared memory, and Pyodide has neither");
  const detail = reader.unsigned();
  if (limits === 1) reader.unsigned();
  return { module, name, kind, description: reader.bytes.subarray(start, reader.offset), detail };
}

/** Bytes, or pieces that follow each other. */
export type Encoded = number | Uint8Array | Encoded[];

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

export function signed(value: number): number[] {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(value >> 7)];
}

/** A list that is encoded already, with more elements. */
export function extended(encoded: Uint8Array, more: Encoded[]): Encoded {
  const reader = new Reader(encoded);
  return [unsigned(reader.unsigned() + more.length), encoded.subarray(reader.offset), more];
}

export function sized(contents: Encoded): Encoded {
  return [unsigned(sizeOf(contents)), contents];
}

export function name(text: string): Encoded {
  return sized(encoder.encode(text));
}

export function list(elements: Encoded[]): Encoded {
  return [unsigned(elements.length), elements];
}

export function functionType({ params, results }: Signature): Encoded {
  return [FUNCTION_TYPE, list(params), list(results)];
}

/** An import section for `instantiate`, where an import is known by its position. */
export function importList(descriptions: Encoded[]): Encoded {
  return list(descriptions.map((description, index) => [name(""), name(String(index)), description]));
}

export function compile(sections: [id: number, contents: Encoded][]): WebAssembly.Module {
  const pieces = [HEADER, sections.map(([id, contents]) => [id, sized(contents)])];
  const bytes = new Uint8Array(sizeOf(pieces));
  write(pieces, bytes, 0);
  return new WebAssembly.Module(bytes);
}

export function instantiate(module: WebAssembly.Module, imports: unknown[]): WebAssembly.Exports {
  return new WebAssembly.Instance(module, { "": imports as unknown as WebAssembly.ModuleImports }).exports;
}

function sizeOf(piece: Encoded): number {
  if (typeof piece === "number") return 1;
  return Array.isArray(piece) ? piece.reduce<number>((sum, part) => sum + sizeOf(part), 0) : piece.length;
}

/** Gives the offset that follows. */
function write(piece: Encoded, bytes: Uint8Array, offset: number): number {
  if (Array.isArray(piece)) return piece.reduce<number>((next, part) => write(part, bytes, next), offset);
  if (typeof piece === "number") bytes[offset] = piece;
  else bytes.set(piece, offset);
  return offset + sizeOf(piece);
}
