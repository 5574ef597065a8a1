import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { launchChromium, serveFolder } from "../browser.js";
import { assertPassed, checkout, LLATHE_WHEEL, MICROPIP_WHEEL } from "./support.js";

const site = mkdtempSync(path.join(os.tmpdir(), "llathe-pyodide"));
const served = ["node_modules/pyodide", "tests/pyodide/install.js", "tests/pyodide/in-browser.js", LLATHE_WHEEL, MICROPIP_WHEEL];
for (const file of served) symlinkSync(path.resolve(checkout, file), path.join(site, path.basename(file)));
writeFileSync(path.join(site, "index.html"), "<!doctype html><title>Pyodide</title>");

const names = [
  ...readdirSync(path.join(checkout, "tests/pyodide")).filter((name) => name.endsWith(".py")).map((name) => `/tests/pyodide/${name}`),
  ...["exceptions", "jumps", "jump_through_try"].map((name) => `/tests/programs/${name}.ll`),
];
const files = names.map((name) => [name, readFileSync(path.join(checkout, name), "utf8")]);
const job = { micropip: path.basename(MICROPIP_WHEEL), wheel: path.basename(LLATHE_WHEEL), files };

const [server, browser] = [await serveFolder(site, "/"), await launchChromium()];
after(async () => {
  await browser.close();
  server.close();
  rmSync(site, { recursive: true });
});

async function inPage(work) {
  const page = await browser.newPage();
  await page.goto(server.url);
  return page.evaluate(work, job);
}

test("the Python tests of this folder pass on a page's main thread", async () => {
  assertPassed(await inPage(async (job) => (await import("/in-browser.js")).run(job)));
});

test("they pass in a worker", async () => {
  const inWorker = (job) => new Promise((resolve) => {
    const worker = new Worker("/in-browser.js", { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve({ failures: String(message) });
    worker.postMessage(job);
  });
  assertPassed(await inPage(inWorker));
});
