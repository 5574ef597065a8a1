// The parts that `cargo xtask package` splits off `llathe.wasm`. A call that enters a part which it lacks traps.

export const ALL_PARTS = ["prover"] as const;

export type PartName = (typeof ALL_PARTS)[number];

export type Parts = Partial<Record<PartName, WebAssembly.Module>>;
