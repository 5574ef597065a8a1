// Makes traps of the functions that only a bug can reach.
import binaryen from "binaryen";
import { functionsOf } from "./functions.mjs";

const PATTERNS = [
  // What Rust's implicit checks call when they fail. A trap needs no arguments, so the checks of a function can share
  // one call. `panic!`, `assert!` and `expect` keep their message and place.
  /^core::panicking::panic_(bounds_check|const::.*)$/,
  /^core::(slice::index::slice_index_fail|str::slice_error_fail|option::unwrap_failed|cell::panic_already_.*)$/,
  // walrus decides at run time whether it rewrites DWARF, which llathe never asks of it.
  /^<?walrus::module::debug::ModuleDebugData>?::emit$/,
];

export function replaceByTraps(module) {
  for (const { name } of functionsOf(module)) {
    const path = name.replace(/\[\w+\]|::h[0-9a-f]{16}/g, "");
    if (!PATTERNS.some((pattern) => pattern.test(path))) continue;
    // The package takes a bare `unreachable` for an allocation that failed.
    const outOfBounds = module.drop(module.i32.load(0, 0, module.i32.const(-1)));
    binaryen.Function.setBody(module.getFunction(name), module.block(null, [outOfBounds, module.unreachable()]));
  }
}
