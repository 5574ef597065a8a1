// The files that are split off `llathe.wasm`.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { check, optimize, setWasmSource } from "llathe";
import { createWorker } from "llathe/worker";
import { SQUARE } from "./support.js";

const [MAIN, PROVER] = ["llathe.wasm", "llathe-prover.wasm"].map((name) => fileURLToPath(import.meta.resolve(`llathe/${name}`)));

const verdict = async (check, options) => (await check(SQUARE, { passes: "sroa", ...options })).changes[0].verdict;

for (const [where, api] of Object.entries({ "on the calling thread": { check, optimize }, "in a worker": createWorker() })) {
  test(`only a proof needs the prover, and one that failed to load it can be tried again, ${where}`, async () => {
    mkdirSync(where);
    copyFileSync(MAIN, `${where}/renamed.wasm`);
    setWasmSource(pathToFileURL(`${where}/renamed.wasm`));
    assert.ok((await api.optimize(SQUARE)).changed);
    assert.equal(await verdict(api.check, { proofSteps: 0 }), "tested");
    // A pass on the whole module has the functions that it left alone looked at too.
    const unused = `${SQUARE}@unused = internal global i8 0`;
    assert.equal((await api.check(unused, { passes: "globaldce", proofSteps: 0 })).proved, 0);
    await assert.rejects(verdict(api.check), { kind: "load", message: /^cannot load llathe-prover\.wasm: .*ENOENT/ });
    copyFileSync(PROVER, `${where}/llathe-prover.wasm`);
    assert.equal(await verdict(api.check), "proved");
  });
}

test("an instance that replaces a broken one has the prover too", async () => {
  setWasmSource(readFileSync(MAIN), { prover: readFileSync(PROVER) });
  const onProgress = () => assert.fail("broken off");
  await assert.rejects(verdict(check, { onProgress }), /broken off/);
  assert.equal(await verdict(check), "proved");
});

test("the prover of another build is refused", async () => {
  writeFileSync("other.wasm", readFileSync(PROVER, "latin1").replace(/entries \w{16}/, "entries 0123456789abcdef"), "latin1");
  setWasmSource(pathToFileURL(MAIN), { prover: pathToFileURL("other.wasm") });
  const worker = createWorker();
  await assert.rejects(verdict(worker.check), { kind: "load", message: /not of the same build/ });
  assert.equal(await verdict(worker.check, { proofSteps: 0 }), "tested");
});
