// Makes a module that rustc wrote smaller to download. It must still have the names of its functions.
// docs/performance.md says what each step saves.
//
//     node main.mjs INPUT OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";
import { reorder } from "./order.mjs";
import { replaceByTraps } from "./traps.mjs";

/** These clear away what only served the trapping functions. What `-Oz` inlines and merges compresses worse. */
const PASSES = [
  ["remove-unused-module-elements", "dae", "rse", "precompute-propagate", "remove-unused-brs", "merge-blocks"],
  ["remove-unused-names", "vacuum", "coalesce-locals", "reorder-locals", "optimize-instructions"],
  ["duplicate-function-elimination", "remove-unused-module-elements", "strip-target-features"],
].flat();

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
binaryen.setDebugInfo(false);
const [input, output] = process.argv.slice(2);
const module = binaryen.readBinary(readFileSync(input));
replaceByTraps(module);
module.runPasses(PASSES);
reorder(module);
// The module is split by the names of its functions.
binaryen.setDebugInfo(true);
writeFileSync(output, module.emitBinary());
