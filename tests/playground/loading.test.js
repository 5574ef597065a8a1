// What is fetched when, failed downloads, and the offline copy.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { counts, eventually, file, manyFunctions, shows, SITE, TWICE, visit } from "./support.js";

const FAILED = /Failed to load resource|Failed to fetch/;
/** All but the files that `xtask/src/site/mod.rs` counts for the first result. */
const REST = /^(?!(assets\/)?(index|icon|service-worker|main|thread|app-core|llathe-core|llathe-trace))/;

const isKept = (it, answer = true) => counts(it.page.locator(`html[data-offline=${answer}]`), 1);

/** Each of these views needs files of its own. */
async function useViews(it) {
  await it.choose("Example", "C: a calculator to run");
  await it.click("Run");
  await it.page.getByText("Both do the same").waitFor();
  await it.tab("Graphs");
  await it.page.locator("svg .node").first().waitFor();
  await it.tab("Wasm");
  await shows(it.role("textbox", "Wasm text"), /\(module/);
  await it.choose("Example", "Check: a loop, proved up to a bound");
  await shows(it.role("status", "Verdict on the pair"), /proved/);
}

visit("the first result needs none of the rest, and what failed to load comes by itself", async (it, { server }) => {
  server.network.refused = REST;
  await it.open(server.url);
  await shows(it.output, /define/);
  await it.enter(TWICE);
  await shows(it.output, /shl/);
  await isKept(it, false);
  await it.page.getByRole("tab", { name: "Wasm" }).click();
  await shows(it.alert, /cannot load app-views\.wasm[^]*tried again/);

  server.network.refused = /generator|layout/;
  await shows(it.alert, /cannot load llathe-generator\.wasm/);
  await it.page.getByRole("tab", { name: "Graphs" }).click();
  await shows(it.alert, /script could not be loaded/);
  server.network.refused = undefined;
  await it.page.locator("svg .node").first().waitFor();
  await useViews(it);
  await isKept(it);
}, { opens: false, expected: FAILED });

visit("the result and the list of passes come once the compiler can be fetched", async (it, { server }) => {
  server.network.refused = /llathe-core/;
  await it.open(server.url);
  await shows(it.alert, /cannot load llathe-core\.wasm/);
  await it.tab("Edit passes");
  server.network.refused = undefined;
  await shows(it.output, /define/);
  await it.page.getByRole("button", { name: "Add newgvn" }).waitFor();
  await counts(it.alert, 0);
}, { opens: false, expected: FAILED });

visit("a reduction waits for its download", async (it, { server }) => {
  server.network.refused = /reducer/;
  await it.open(server.url);
  await it.choose("Example", "Check: a wrong rewrite, @src to @tgt");
  await it.page.getByRole("button", { name: /^Reduce/ }).first().click();
  await shows(it.page.locator("main"), /waits for a download that failed/);
  server.network.refused = undefined;
  await shows(it.name, /-reduced$/);
}, { opens: false, expected: FAILED });

visit("a page that could not start does so once it can", async (it, { server }) => {
  server.network.refused = /assets\/main/;
  await it.page.goto(server.url);
  await shows(it.page.getByRole("status"), /could not start, and will try again/);
  server.network.refused = undefined;
  await shows(it.output, /define/);
}, { opens: false, expected: FAILED });

visit("after one visit, in which each file is fetched once, every view works with the server gone", async (it, { server, open }) => {
  await isKept(it);
  const assets = server.requests.filter((name) => name.endsWith(".wasm") || name.startsWith("assets/main"));
  assert.deepEqual(assets, [...new Set(assets)]);
  assert.ok(!server.requests.some((name) => name.includes("binaryen")));
  await it.page.close();
  server.close();
  await useViews(await open());
});

visit("a full quota costs the offline copy and is said of the work, but all views work", async (it, { server, context }) => {
  const session = await context.newCDPSession(it.page);
  const setQuota = (quotaSize) => session.send("Storage.overrideQuotaForOrigin", { origin: new URL(server.url).origin, quotaSize });
  await setQuota(200_000);
  await it.open(server.url);
  await isKept(it, false);
  await useViews(it);
  // The database compresses, so this has to be noise.
  const noise = Buffer.from(Uint32Array.from({ length: 100_000 }, (_, index) => Math.imul(index ** 2 + 1, 0x9e3779b1)).buffer);
  await it.page.locator("[type=file]").setInputFiles(file("large.ll", `${TWICE}${manyFunctions(1)}; ${noise.toString("base64")}\n`));
  await shows(it.page.locator("main"), /not being saved: the browser's storage is full/);
  await it.tab("Result");
  await shows(it.output, /shl/);

  await setQuota(undefined);
  await counts(it.page.getByText("not being saved"), 0);
  await it.reload();
  await shows(it.input, /@twice/);
  await isKept(it);
}, { opens: false });

const copy = mkdtempSync(path.join(tmpdir(), "llathe-site"));
cpSync(SITE, copy, { recursive: true });
after(() => rmSync(copy, { recursive: true }));

/** Makes another build of the copy, which has none of the files of the one before. */
function deploy() {
  const assets = readdirSync(path.join(copy, "assets"));
  const renamed = (name) => name.replace(/-[\w-]{3}([\w-]{5}\.\w+)$/, "-new$1");
  for (const name of ["index.html", "service-worker.js", ...assets.filter((name) => /^(?!binaryen).*\.js$/.test(name)).map((name) => `assets/${name}`)]) {
    const text = assets.reduce((text, asset) => text.replaceAll(asset, renamed(asset)), readFileSync(path.join(copy, name), "utf8"));
    writeFileSync(path.join(copy, name), text.replace("<title>llathe", "<title>new llathe").replace('"version":"', '"version":"new'));
  }
  for (const name of assets) renameSync(path.join(copy, "assets", name), path.join(copy, "assets", renamed(name)));
}

visit("an open page outlives an update, which shows at once and then replaces the offline copy", async (old, { server, open }) => {
  await old.enter(TWICE);
  await isKept(old);
  deploy();
  const it = await open();
  assert.match(await it.page.title(), /^new /);
  await it.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await eventually(async () => assert.ok(await it.page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting))));
  await useViews(old);
  await Promise.all([old.page.close(), it.page.close()]);
  server.close();

  const later = await eventually(async () => {
    const later = await open();
    if (/^new /.test(await later.page.title())) return later;
    await later.page.close();
    assert.fail("the old copy is still in use");
  });
  await useViews(later);
  await later.openDocument("untitled");
  await shows(later.input, /@twice/);
  const kept = await later.page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url));
  assert.deepEqual(kept.filter((url) => !url.includes("new")), []);
  // The browser itself asks for the icon of a page that has just been closed.
}, { folder: copy, expected: /CONNECTION_REFUSED .*\/icon-/ });
