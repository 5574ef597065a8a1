import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { checkout, tools } from "./support.js";

const vite = await import(pathToFileURL(tools.resolve("vite")));
const { launchChromium, serveFolder } = await import(pathToFileURL(path.join(checkout, "tests/browser.js")));
const browser = await launchChromium();
after(() => browser.close());

const html = (head) => `<!doctype html><link rel="icon" href="data:,">${head}<script type="module" src="./page.js"></script>`;
writeFileSync("index.html", html(""));

async function assertWorks(url) {
  const page = await browser.newPage();
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  let provers = 0;
  page.on("request", (request) => (provers += request.url().includes("llathe-prover")));
  await page.goto(url);
  const shown = await page.locator("output").textContent({ timeout: 120_000 }).catch(String);
  assert.deepEqual([shown, errors, provers], ["[true,42,42,2]", [], 0]);
  assert.deepEqual([await page.evaluate(() => globalThis.prove()), errors, provers], [["proved", "proved"], [], 1]);
  await page.close();
}

test("a plain module script", async (t) => {
  const imports = { llathe: "./node_modules/llathe/index.js", "llathe/worker": "./node_modules/llathe/worker.js" };
  writeFileSync("plain.html", html(`<script type="importmap">${JSON.stringify({ imports })}</script>`));
  const server = await serveFolder(".", "/");
  t.after(server.close);
  await assertWorks(`${server.url}plain.html`);
});

test("a Vite build with no configuration", async (t) => {
  await vite.build({ logLevel: "warn" });
  const wasmFiles = readdirSync("dist/assets").filter((name) => name.endsWith(".wasm"));
  assert.equal(wasmFiles.length, readdirSync("node_modules/llathe/parts").length, "the page and its worker share the parts");
  const server = await serveFolder("dist", "/");
  t.after(server.close);
  await assertWorks(server.url);
});

test("Vite's development server with no configuration", async (t) => {
  const server = await vite.createServer({ logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await assertWorks((await server.listen()).resolvedUrls.local[0]);
});
