// Orders the functions of a module anew, in place. What stood side by side before it was split is no longer the best.
//
//     node reorder.mjs FILE
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";
import { reorder } from "./order.mjs";

const [file] = process.argv.slice(2);
const module = binaryen.readBinary(readFileSync(file));
const { BulkMemory, BulkMemoryOpt, Multivalue, MutableGlobals, NontrappingFPToInt, ReferenceTypes, SignExt, SIMD128 } = binaryen.Features;
module.setFeatures(BulkMemory | BulkMemoryOpt | Multivalue | MutableGlobals | NontrappingFPToInt | ReferenceTypes | SignExt | SIMD128);
reorder(module);
writeFileSync(file, module.emitBinary());
