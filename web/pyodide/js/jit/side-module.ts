// Loads a side module, as the tool conventions on dynamic linking describe it.
import { at, damaged, type Import, Kind, Op, type Reader, Refusal, Section, Type, type WasmFile } from "./binary.js";
import { type Callable, FUNCTION_TABLE, global, type Image, isAddressImport, type Placement, type Sym } from "./image.js";

const Subsection = { Memory: 1, Needed: 2, Imports: 4 };
const WEAK = 1;
const [RELOCATE, CONSTRUCT] = ["__wasm_apply_data_relocs", "__wasm_call_ctors"];
const GIVEN = ["memory", FUNCTION_TABLE, "__memory_base", "__table_base"];
const DEFAULT_PRIORITY = 65535;

export class SideModule implements Image {
  readonly #file: WasmFile;
  readonly #needs = new Map<Import, Sym>();
  readonly #exports: Sym[];
  readonly symbols: Sym[];
  readonly size: number;
  readonly alignment: number;
  readonly slots: number;
  readonly constructors: Image["constructors"];

  constructor(file: WasmFile, dylink: Reader) {
    this.#file = file;
    const parts = new Map(dylink.parts());
    const room = () => parts.get(Subsection.Memory)?.unsigned() ?? 0;
    [this.size, this.alignment, this.slots] = [room(), 2 ** room(), room()];
    const [library] = parts.get(Subsection.Needed)?.list((reader) => reader.name()) ?? [];
    if (library) throw new Refusal(`the side module needs ${library}; load it with \`load_library_permanently\``);
    const flagged = parts.get(Subsection.Imports)?.list((it) => [it.name(), it.name(), it.unsigned()] as const) ?? [];
    const weak = new Set(flagged.filter(([, , flags]) => flags & WEAK).map(([, name]) => name));
    for (const entry of file.imports.filter(({ module, name }) => module !== "env" || !GIVEN.includes(name))) {
      const signature = entry.kind === Kind.Function ? at(file.types, entry.detail) : undefined;
      const kind = signature ? "function" : isAddressImport(entry) ? "data" : "item";
      const binding = weak.has(entry.name) ? "weak" : "strong";
      this.#needs.set(entry, { name: entry.name, kind, binding, isDefined: false, signature });
    }
    this.#exports = readExports(file);
    this.symbols = [...this.#needs.values(), ...this.#exports];
    const symbol = this.#exports.find(({ name }) => name === CONSTRUCT);
    this.constructors = symbol ? [{ priority: DEFAULT_PRIORITY, symbol }] : [];
  }

  load(placement: Placement): Map<Sym, unknown> {
    const given = [placement.process.memory, placement.process.table, placement.memoryBase, placement.tableBase];
    const imports: Record<string, Record<string, unknown>> = Object.create(null);
    for (const entry of this.#file.imports) {
      const symbol = this.#needs.get(entry);
      const value = symbol && (symbol.kind === "data" ? global(placement.address(symbol), entry.detail) : placement.value(symbol));
      (imports[entry.module] ??= Object.create(null))[entry.name] = value ?? given[GIVEN.indexOf(entry.name)];
    }
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(this.#file.bytes), imports as WebAssembly.Imports);
    (exports[RELOCATE] as Callable | undefined)?.();
    return new Map(this.#exports.filter(({ kind }) => kind !== "data").map((symbol) => [symbol, exports[symbol.name]]));
  }
}

function readExports(file: WasmFile): Sym[] {
  const slots = new Map(file.list(Section.Element, readElements).flat().map((fn, slot) => [fn, slot]));
  const offsets = [...file.importsOf(Kind.Global).map(() => undefined), ...file.list(Section.Global, readOffset)];
  return file.list(Section.Export, (reader): Sym => {
    const [name, kind, index] = [reader.name(), reader.byte(), reader.unsigned()];
    const common = { name, binding: name === RELOCATE || name === CONSTRUCT ? "local" : "strong", isDefined: true } as const;
    if (kind === Kind.Function) return { ...common, kind: "function", index, signature: file.signature(index), offset: slots.get(index) };
    const offset = kind === Kind.Global ? offsets[index] : undefined;
    return { ...common, kind: offset === undefined ? "item" : "data", offset };
  });
}

/** The functions of the one segment, which starts at the table's base. */
function readElements(reader: Reader): number[] {
  if (reader.unsigned() !== 0 || reader.byte() !== Op.GlobalGet) throw damaged();
  reader.unsigned();
  reader.byte();
  return reader.list(() => reader.unsigned());
}

/** A variable is exported as a constant global that holds its offset. */
function readOffset(reader: Reader): number | undefined {
  const [type, isMutable] = [reader.byte(), reader.byte(), reader.byte()];
  if (type !== Type.I32) throw new Refusal("the side module has a global other than an `i32`; add it as a relocatable object");
  const [value] = [reader.unsigned(), reader.byte()];
  return isMutable ? undefined : value;
}
