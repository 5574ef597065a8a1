// Makes a module that rustc wrote smaller to download. It must still have the names of its functions.
//
//     node main.mjs INPUT OUTPUT [EXPORT EXTENSION]
//
// With an export, what only that needs is written to the file EXTENSION instead.
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";
import { emit } from "./functions.mjs";
import { clearUnusedLocations } from "./locations.mjs";
import { reorder } from "./order.mjs";
import { withoutData } from "./sections.mjs";
import { split } from "./split.mjs";
import { replaceByTraps } from "./traps.mjs";

/** `-Oz` takes four times as long as these, and what it inlines and merges compresses worse. */
const PASSES = [
  ["remove-unused-module-elements", "dce", "dae", "vacuum", "duplicate-function-elimination"],
  ["simplify-locals", "vacuum", "coalesce-locals", "reorder-locals"],
  ["remove-unused-names", "code-folding", "merge-blocks", "remove-unused-brs"],
  ["optimize-instructions", "precompute", "rse", "vacuum"],
  ["duplicate-function-elimination", "remove-unused-module-elements"],
].flat();

function optimize(wasm) {
  const module = binaryen.readBinary(wasm);
  replaceByTraps(module);
  module.runPasses(PASSES);
  const optimized = emit(module, { names: true });
  module.dispose();
  clearUnusedLocations(optimized);
  return optimized;
}

function finish(module) {
  reorder(module);
  module.runPasses(["strip-target-features"]);
  return emit(module, { names: false });
}

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
const [input, output, exportName, extensionFile] = process.argv.slice(2);
const wasm = optimize(readFileSync(input));
const [main, extension] = exportName ? split(wasm, exportName) : [binaryen.readBinary(wasm)];
writeFileSync(output, finish(main));
if (extension) writeFileSync(extensionFile, withoutData(finish(extension)));
