// Loads a relocatable object. Addresses are written into its code, which so runs as if it had been linked statically.
import {
  at, compile, damaged, type Encoded, extended, functionType, type Import, importList, instantiate, Kind, list, name,
  type Reader, Section, sized, unsigned, type WasmFile,
} from "./binary.js";
import { withSlot } from "./calls.js";
import { FUNCTION_TABLE, global, type Image, isAddressImport, type Placement, type Sym, table } from "./image.js";
import { IndirectCalls } from "./indirect-calls.js";
import { Linking, type ObjectSym, patch } from "./linking.js";
import { StackChecks } from "./stack-checks.js";

/** Position-independent code and thread-local variables add these to their addresses. */
const BASES = ["__memory_base", "__table_base", "__tls_base"];
const FUNCTION_NAMES = 1;

export class ObjectFile implements Image {
  readonly #file: WasmFile;
  readonly #linking: Linking;
  readonly #indirect: IndirectCalls;
  readonly #stackChecks: StackChecks;
  /** Whether it imports the table. Loading changes the code, so a second attempt has to do as the first. */
  #hasTable: boolean | undefined;
  /** What the code calls. */
  readonly #called = new Set<ObjectSym>();
  /** What is reached in any other way. */
  readonly #named = new Set<ObjectSym>();
  readonly symbols: ObjectSym[];
  readonly size: number;
  readonly alignment: number;
  readonly slots = 0;
  readonly constructors: Image["constructors"];

  constructor(file: WasmFile, linking: Reader) {
    [this.#file, this.#linking] = [file, new Linking(file, linking)];
    this.#indirect = new IndirectCalls(file, this.#linking);
    this.#stackChecks = new StackChecks(file, this.#linking);
    const { symbols, inCode, inData } = this.#linking;
    ({ size: this.size, alignment: this.alignment, constructors: this.constructors } = this.#linking);
    for (const { meaning, target } of [...inCode, ...inData]) {
      if (meaning !== "type") (meaning === "function" ? this.#called : this.#named).add(at(symbols, target));
    }
    for (const { symbol } of this.constructors) [this.#called, this.#named].forEach((set) => set.add(symbol));
    const isNeeded = (it: ObjectSym) => (this.#called.has(it) || this.#named.has(it)) && !isGiven(it);
    this.symbols = symbols.filter((symbol) => symbol.isDefined || isNeeded(symbol));
    // Taking the address of a function says nothing of its type.
    for (const symbol of symbols) if (!symbol.isDefined && !this.#called.has(symbol)) delete symbol.signature;
    restoreMain(symbols);
  }

  load(placement: Placement): Map<Sym, unknown> {
    const file = this.#file;
    // Calls of a weak function go to the definition that has won, so that is imported too.
    const replaced = [...this.#called].filter((symbol) => symbol.isDefined && !placement.isOwn(symbol));
    const firstAdded = file.importsOf(Kind.Function).length;
    const replacements = new Map(replaced.map((symbol, position) => [symbol, firstAdded + position]));
    this.#hasTable ??= this.#indirect.needTable || (this.#indirect.types.length > 0 && placement.process.admitsImportOfTable());
    const dispatched = this.#hasTable ? [] : this.#indirect.types.map((type) => at(file.types, type));
    if (!this.#hasTable) this.#indirect.redirect(firstAdded + replaced.length);
    const indexOf = (symbol: ObjectSym) => {
      const shift = symbol.kind === "function" && symbol.isDefined ? replaced.length + dispatched.length : 0;
      return replacements.get(symbol) ?? placeOf(symbol).index + shift;
    };
    this.#relocate(placement, indexOf);
    const firstCheck = file.functionTypes.length + replaced.length + dispatched.length;
    const checks = this.#stackChecks.redirect(firstCheck, placement.process.stack);
    const types = [...file.types, ...dispatched.map(withSlot)];
    const checkTypes = checks.map(({ signature }) => unsigned(types.push(signature) - 1));

    const imports = this.#imports(placement, replaced);
    for (const [position, signature] of dispatched.entries()) {
      imports.push([[Kind.Function, unsigned(file.types.length + position)], placement.process.dispatcher(signature)]);
    }
    const own = this.symbols.filter((symbol) => symbol.place && symbol.isDefined && placement.isOwn(symbol));
    const exported = own.filter((symbol) => symbol.binding !== "local" || this.#named.has(symbol));
    const names = new Map(own.filter(({ kind }) => kind === "function").map((symbol) => [indexOf(symbol), symbol.name]));
    for (const position of checks.keys()) names.set(firstCheck + position, "check for stack overflow");
    const nameMap = list([...names].sort((a, b) => a[0] - b[0]).map(([index, text]) => [unsigned(index), name(text)]));
    const kept = (id: number): [number, Encoded] => [id, file.contents(id)];
    const module = compile([
      [Section.Type, list(types.map(functionType))],
      [Section.Import, importList(imports.map(([description]) => description))],
      [Section.Function, extended(file.contents(Section.Function), checkTypes)],
      ...[Section.Table, Section.Global].map(kept),
      [Section.Export, list(exported.map((it, position) => [name(String(position)), placeOf(it).kind, unsigned(indexOf(it))]))],
      [Section.Code, extended(file.contents(Section.Code), checks.map(({ body }) => body))],
      [Section.Custom, [name("name"), FUNCTION_NAMES, sized(nameMap)]],
    ]);
    const exports = instantiate(module, imports.map(([, value]) => value));
    const memory = new Uint8Array(placement.process.memory.buffer);
    for (const { bytes, offset } of this.#linking.segments) memory.set(bytes, placement.memoryBase + offset);
    return new Map(exported.map((symbol, position) => [symbol, exports[position]]));
  }

  #relocate(placement: Placement, indexOf: (symbol: ObjectSym) => number): void {
    const { symbols, segments, inCode, inData } = this.#linking;
    const [code, data] = [this.#file.contents(Section.Code), this.#file.contents(Section.Data)];
    for (const relocation of inCode) {
      const { meaning, target, addend } = relocation;
      if (meaning === "function") patch(code, relocation, indexOf(at(symbols, target)));
      if (meaning === "address") patch(code, relocation, placement.address(at(symbols, target)) + addend);
    }
    // Both relocations and segments are in the order of their offsets.
    let index = 0;
    const start = () => at(segments, index).bytes.byteOffset - data.byteOffset;
    for (const relocation of inData) {
      const { meaning, offset, target, addend } = relocation;
      while (offset >= start() + at(segments, index).bytes.length) index++;
      const origin = meaning === "distance" ? placement.memoryBase + at(segments, index).offset + offset - start() : 0;
      patch(data, relocation, placement.address(at(symbols, target)) + addend - origin);
    }
  }

  /** The description and the value of each import. Those of the file keep their indices. */
  #imports(placement: Placement, replaced: ObjectSym[]): [Encoded, unknown][] {
    const file = this.#file;
    const needed = this.symbols.filter(({ isDefined }) => !isDefined);
    const byPlace = new Map(needed.map((symbol) => [`${symbol.place?.kind} ${symbol.place?.index}`, symbol]));
    const byName = new Map(this.symbols.map((symbol) => [symbol.name, symbol]));
    const counts = new Map<number, number>();
    const next = (kind: number) => {
      const index = counts.get(kind) ?? 0;
      counts.set(kind, index + 1);
      return byPlace.get(`${kind} ${index}`);
    };
    const valueOf = (entry: Import) => {
      const symbol = next(entry.kind);
      if (entry.kind === Kind.Memory) return placement.process.memory;
      if (entry.kind === Kind.Function) return symbol?.signature ? placement.value(symbol) : () => {};
      if (isAddressImport(entry)) return global(placement.address(byName.get(entry.name) ?? fail()), entry.detail);
      if (entry.name === FUNCTION_TABLE) return this.#hasTable ? placement.process.table : table(entry.detail);
      return symbol ? placement.value(symbol) : global(0, entry.detail);
    };
    const imports = file.imports.map((entry): [Encoded, unknown] => [entry.description, valueOf(entry)]);
    for (const symbol of replaced) {
      imports.push([[Kind.Function, unsigned(at(file.functionTypes, placeOf(symbol).index))], placement.value(symbol)]);
    }
    file.list(Section.Tag, (reader) => {
      imports.push([[Kind.Tag, reader.byte(), unsigned(reader.unsigned())], placement.value(next(Kind.Tag) ?? fail())]);
    });
    return imports;
  }
}

function isGiven({ kind, name }: Sym): boolean {
  return kind === "item" && (name === FUNCTION_TABLE || BASES.includes(name));
}

function placeOf({ place }: ObjectSym) {
  return place ?? fail();
}

function fail(): never {
  throw damaged();
}

/** An object wraps a `main` that has no parameters in one that has two, for the sake of a C library. */
function restoreMain(symbols: ObjectSym[]): void {
  const [main, original] = ["main", "__original_main"].map((name) => symbols.find((it) => it.name === name && it.isDefined));
  if (main && original) Object.assign(main, { ...original, name: main.name });
}
