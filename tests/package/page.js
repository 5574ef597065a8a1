// The script of the pages that browser.test.js opens.
import { check, compile, optimize } from "llathe";
import { createWorker } from "llathe/worker";

const text = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}";
const twice = async ({ wasm }) => (await WebAssembly.instantiate(wasm)).instance.exports.twice(21);

globalThis.prove = async () => {
  const reports = [await createWorker().check(text, { passes: "instcombine" }), await check(text, { passes: "instcombine" })];
  return reports.map(({ changes }) => changes[0].verdict);
};

const results = [
  (await optimize(text)).changed,
  await twice(await compile(text)),
  await twice(await createWorker().compile(text)),
  await optimize("\nnonsense").catch(({ line }) => line),
];
document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(results) }));
