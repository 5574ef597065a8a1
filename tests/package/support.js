// What the package's tests share. They run in a folder outside the checkout, where only the tarball is installed.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

export const checkout = process.env.LLATHE_CHECKOUT;

/** Resolves the checkout's tools, which the test folder must not have. */
export const tools = createRequire(path.join(checkout, "package.json"));

export const examplePath = (name) => path.join(checkout, "examples", name);
export const example = (name) => readFileSync(examplePath(name), "utf8");

export const program = (name) => readFileSync(path.join(checkout, "tests/programs", name), "utf8");

export const bitcode = (name) => readFileSync(path.join(checkout, "tests/bitcode", name));

export const SQUARE = `define i32 @square(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %copy = load i32, ptr %slot
  %result = mul i32 %copy, %copy
  ret i32 %result
}
`;

export const BROKEN = "define i32 @f() {\n  ret i32 %missing\n}\n";

/** A module that keeps the optimizer busy for a while. */
export function manyFunctions(count) {
  return Array.from({ length: count }, (_, index) => SQUARE.replace("@square", `@square${index}`)).join("");
}

export async function exportsOf(wasm, imports = {}) {
  return (await WebAssembly.instantiate(wasm, imports)).instance.exports;
}

export function run(program, words, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, words, { maxBuffer: 1 << 28, ...options });
  if (error) throw error;
  return { status, stdout, stderr: stderr.toString() };
}

export const native = (words, options) => run(process.env.LLATHE_NATIVE, words, options);
