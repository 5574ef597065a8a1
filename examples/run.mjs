// Calls one export of a module and prints its result:  node run.mjs MODULE.wasm FUNCTION [ARGUMENT...]
// An i64 argument ends in `n`, as in JavaScript.
import { readFileSync } from "node:fs";

const [path, name, ...words] = process.argv.slice(2);
const env = { putchar: (byte) => process.stdout.write(Uint8Array.of(byte)) };
const { instance } = await WebAssembly.instantiate(readFileSync(path), { env });
const result = instance.exports[name](...words.map((word) => (word.endsWith("n") ? BigInt(word.slice(0, -1)) : Number(word))));
if (result !== undefined) console.log(String(result));
