// Reads the sections `linking` and `reloc.*` of an object, as the tool conventions on linking describe them.
import { at, damaged, Kind, Op, Reader, Refusal, Section, type WasmFile } from "./binary.js";
import type { Image, Sym } from "./image.js";

/** How many bytes the code has for a number that is relocated. */
export const INDEX_SIZE = 5;

const VERSION = 2;
const Subsection = { Segments: 5, Constructors: 6, Symbols: 8 };
const Flag = { Weak: 1, Local: 2, Undefined: 0x10, ExplicitName: 0x40 };
const [DATA_SYMBOL, SECTION_SYMBOL] = [1, 3];
/** The kind of import for each other kind of symbol. */
const KINDS = new Map([[0, Kind.Function], [2, Kind.Global], [4, Kind.Tag], [5, Kind.Table]]);

export interface ObjectSym extends Sym {
  /** For a function or an item, its kind of import and its index among those. */
  place?: { kind: number; index: number };
}

export interface Segment {
  bytes: Uint8Array;
  /** Where it lies in the object's memory. */
  offset: number;
  isZeroed: boolean;
}

/** A number in the code or the data that stands for a symbol. */
export interface Relocation {
  /** `distance` is an address less that of the number itself. The index of an item or a type stays as it is. */
  meaning: "function" | "address" | "distance" | "index" | "type";
  encoding: "unsigned" | "signed" | "word";
  /** From the start of its section. */
  offset: number;
  target: number;
  addend: number;
}

/** By their numbers. Bases are zero here, so what is relative to one is an address like any other. */
const RELOCATIONS = new Map<number, [Relocation["meaning"], Relocation["encoding"], hasAddend?: true]>([
  [0, ["function", "unsigned"]], // FUNCTION_INDEX_LEB
  [1, ["address", "signed"]], // TABLE_INDEX_SLEB
  [2, ["address", "word"]], // TABLE_INDEX_I32
  [3, ["address", "unsigned", true]], // MEMORY_ADDR_LEB
  [4, ["address", "signed", true]], // MEMORY_ADDR_SLEB
  [5, ["address", "word", true]], // MEMORY_ADDR_I32
  [6, ["type", "unsigned"]], // TYPE_INDEX_LEB
  [7, ["index", "unsigned"]], // GLOBAL_INDEX_LEB
  [10, ["index", "unsigned"]], // TAG_INDEX_LEB
  [11, ["address", "signed", true]], // MEMORY_ADDR_REL_SLEB
  [12, ["address", "signed"]], // TABLE_INDEX_REL_SLEB
  [20, ["index", "unsigned"]], // TABLE_NUMBER_LEB
  [21, ["address", "signed", true]], // MEMORY_ADDR_TLS_SLEB
  [23, ["distance", "word", true]], // MEMORY_ADDR_LOCREL_I32
]);

export class Linking {
  readonly segments: Segment[] = [];
  readonly symbols: ObjectSym[];
  readonly constructors: Image["constructors"];
  readonly inCode: Relocation[] = [];
  readonly inData: Relocation[] = [];
  size = 0;
  alignment = 1;

  constructor(file: WasmFile, section: Reader) {
    if (section.unsigned() !== VERSION) throw new Refusal("the object file has an unknown version of the `linking` section");
    const parts = new Map(section.parts());
    const list = <T>(id: number, read: (reader: Reader) => T) => parts.get(id)?.list(read) ?? [];
    const contents = file.list(Section.Data, readSegment);
    list(Subsection.Segments, (reader) => {
      const [name, alignment] = [reader.name(), 2 ** reader.unsigned(), reader.unsigned()];
      const [bytes, offset] = [at(contents, this.segments.length), Math.ceil(this.size / alignment) * alignment];
      this.segments.push({ bytes, offset, isZeroed: name.startsWith(".bss") });
      [this.size, this.alignment] = [offset + bytes.length, Math.max(this.alignment, alignment)];
    });
    const imports = new Map([...KINDS.values()].map((kind) => [kind, file.importsOf(kind).map(({ name }) => name)]));
    this.symbols = list(Subsection.Symbols, (reader) => this.#readSymbol(reader, file, imports));
    this.constructors = list(Subsection.Constructors, (it) => ({ priority: it.unsigned(), symbol: at(this.symbols, it.unsigned()) }));
    for (const [name, reader] of file.custom) {
      const id = name.startsWith("reloc.") && file.ids[reader.unsigned()];
      if (id === Section.Code) reader.list(() => this.inCode.push(readRelocation(reader)));
      if (id === Section.Data) reader.list(() => this.inData.push(readRelocation(reader)));
    }
  }

  #readSymbol(reader: Reader, file: WasmFile, imports: Map<number, string[]>): ObjectSym {
    const [code, flags] = [reader.byte(), reader.unsigned()];
    const binding = flags & Flag.Local ? "local" : flags & Flag.Weak ? "weak" : "strong";
    const isDefined = !(flags & Flag.Undefined);
    if (code === DATA_SYMBOL) {
      const symbol: Sym = { name: reader.name(), kind: "data", binding, isDefined };
      if (!isDefined) return symbol;
      const [segment, offset, size] = [at(this.segments, reader.unsigned()), reader.unsigned(), reader.unsigned()];
      if (offset > segment.bytes.length) throw damaged();
      return { ...symbol, offset: segment.offset + offset, zeros: segment.isZeroed ? size : undefined };
    }
    const [kind, index] = [KINDS.get(code), reader.unsigned()];
    if (code === SECTION_SYMBOL) return { name: "", kind: "item", binding: "local", isDefined: false };
    if (kind === undefined) throw damaged();
    const name = isDefined || flags & Flag.ExplicitName ? reader.name() : at(imports.get(kind) ?? [], index);
    const place = { kind, index };
    if (kind === Kind.Function) return { name, kind: "function", binding, isDefined, place, index, signature: file.signature(index) };
    // An exception is caught only under the tag that it was thrown with, so all code has to use Pyodide's.
    if (kind === Kind.Tag) return { name, kind: "item", binding: "strong", isDefined: false, place };
    return { name, kind: "item", binding, isDefined, place };
  }
}

function readSegment(reader: Reader): Uint8Array {
  if (reader.unsigned() !== 0 || reader.byte() !== Op.I32Const) throw damaged();
  reader.signed();
  reader.byte();
  return reader.sized();
}

function readRelocation(reader: Reader): Relocation {
  const type = reader.byte();
  const known = RELOCATIONS.get(type);
  if (!known) throw new Refusal(`the object file has a relocation of type ${type}, which the engine does not know`);
  const [meaning, encoding, hasAddend] = known;
  return { meaning, encoding, offset: reader.unsigned(), target: reader.unsigned(), addend: hasAddend ? reader.signed() : 0 };
}

/** Writes a number in the five bytes that the code has for it, or the four of the data. */
export function patch(section: Uint8Array, { encoding, offset }: Relocation, value: number): void {
  const size = encoding === "word" ? 4 : INDEX_SIZE;
  if (offset + size > section.length) throw damaged();
  for (let index = 0; index < 4; index++) {
    section[offset + index] = encoding === "word" ? value >>> (8 * index) : (value >>> (7 * index)) | 0x80;
  }
  if (encoding !== "word") section[offset + 4] = encoding === "signed" ? (value >> 28) & 0x7f : value >>> 28;
}
