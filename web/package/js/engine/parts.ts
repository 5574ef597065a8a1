// The files into which `cargo xtask package` splits `llathe.wasm`: a core, and parts that are loaded on demand.

export type PartName =
  | "bitcode" | "coroutines" | "expansions" | "generator" | "interpreter" | "levels" | "library" | "linker" | "math"
  | "messages" | "objects" | "passes" | "prover" | "reducer" | "start" | "trace" | "wasm";

export type Parts = Partial<Record<PartName, WebAssembly.Module>>;

/** A call has entered a part that its engine lacks. It is made again once that has been loaded. */
export class MissingPart extends Error {
  constructor(readonly part: PartName) {
    super(`this is a bug in llathe: the part \`${part}\` was not loaded`);
  }
}

/** Calls of these cannot wait or be made again, so each comes with all parts that it could lead to. */
const SYNCHRONOUS = new Set<PartName>(["library", "objects"]);

/** The files that these parts take. `llathe.wasm` has all in it, and takes none. */
export function filesFor(core: WebAssembly.Module, names: readonly PartName[]): PartName[] {
  const [section] = WebAssembly.Module.customSections(core, "parts");
  if (!section) return [];
  const reached = JSON.parse(new TextDecoder().decode(section)) as Record<PartName, PartName[]>;
  return [...new Set(names.flatMap((name) => (SYNCHRONOUS.has(name) ? reached[name] : name)))];
}

/** The part that an instance trapped for. */
export function lackedPart(exports: object): PartName | undefined {
  const found = Object.entries(exports).find(([name, flag]) => name.startsWith("lacks ") && (flag as WebAssembly.Global).value);
  return found?.[0].slice("lacks ".length) as PartName | undefined;
}
