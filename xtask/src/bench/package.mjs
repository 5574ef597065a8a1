// Compiles a file with the package several times, and prints the seconds of the last call. The first includes the import.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, input, output, calls] = process.argv.slice(2);
const text = readFileSync(input);
let start = performance.now();
const { compile } = await import(pathToFileURL(`${folder}/index.js`));
for (let call = 1; call < Number(calls); call++) {
  await compile(text, { output: "object" });
  start = performance.now();
}
const { wasm } = await compile(text, { output: "object" });
console.log(String((performance.now() - start) / 1000));
writeFileSync(output, wasm);
