// Runs a WASI program. The last line on standard error is the seconds that it took, without compiling it.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", args: ["program"], returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { wasi_snapshot_preview1: wasi.wasiImport });
const start = performance.now();
process.exitCode = wasi.start(instance);
console.error(String((performance.now() - start) / 1000));
