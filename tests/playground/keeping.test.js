import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { counts, eventually, fragment, holds, lacks, LOOP, manyFunctions, shows, SITE, TWICE, visit } from "./support.js";

async function share(it) {
  await it.click("Share");
  const link = await it.role("textbox", "Link").inputValue();
  await it.click("Close");
  return link;
}

visit("work survives a reload", async (it) => {
  await it.enter(TWICE, "sroa,instcombine");
  await it.tab("Edit passes");
  await it.role("checkbox", "Run instcombine, pass 2").uncheck();
  await it.tab("Passes");
  await it.reload();
  await shows(it.input, /@twice/);
  await holds(it.pipeline, "function(sroa)");
  await shows(it.diff, /alloca/);
  await it.tab("Edit passes");
  assert.ok(!(await it.role("checkbox", "Run instcombine, pass 2").isChecked()));
});

visit("a link is compressed, and holds the input and the settings", async (it, { open }) => {
  const input = `; ünï😀\n${TWICE}${manyFunctions(40)}`;
  await it.enter(input, "sroa,instcombine");
  await it.tab("Passes");
  await it.step(2);
  await it.click("Unified");
  const link = await share(it);
  assert.match(link, /\/some\/base\/#v1=[\w-]+$/);
  assert.ok(link.length < input.length / 5);
  assert.equal(await it.page.evaluate(() => navigator.clipboard.readText()), link);
  await it.enter(LOOP, "dce");
  assert.doesNotMatch(it.page.url(), /#/);

  const other = await open(link);
  await shows(other.input, /ünï😀/);
  await holds(other.pipeline, "sroa,instcombine");
  await shows(other.steps.getByRole("option", { selected: true }), /instcombine/);
  assert.equal(await other.role("button", "Unified").getAttribute("aria-pressed"), "true");
}, { permissions: ["clipboard-read", "clipboard-write"] });

visit("a link runs nothing and downloads no Binaryen, whatever it holds", async (_, { server, open }) => {
  const input = "define i32 @main() {\n  unreachable\n}\n";
  const it = await open(server.url + fragment({ input, settings: { tab: "run", run: true, wasmOpt: "-O2", step: 1e6 } }));
  await it.page.waitForTimeout(1000);
  const outcome = it.role("status", "Outcome");
  await lacks(outcome, /Running|trapped/);
  assert.ok(![...server.served.keys()].some((name) => name.includes("binaryen")));
  await it.click("Run");
  await shows(outcome, /trapped/);
  await it.tab("Passes");
  await shows(it.diff, /unreachable/);
});

visit("a link that cannot be read says why, and the document stays", async (it, { server }) => {
  await it.enter(TWICE);
  const links = [
    [fragment({ input: LOOP }).slice(0, -20), /damaged or cut short/],
    [fragment({ input: LOOP }).replace("v1", "v2"), /format version 2/],
    [fragment({ input: 5 }), /something else/],
    [fragment({ input: " ".repeat(65 << 20) }), /more than 64 MiB/],
  ];
  for (const [link, reason] of links) {
    await it.page.goto(server.url + link);
    await shows(it.alert, reason);
    await shows(it.input, /@twice/);
  }
});

visit("after one visit, in which each file is fetched once, every view works with the server gone", async (it, { server, open }) => {
  await counts(it.page.locator("html[data-offline=true]"), 1);
  const assets = server.requests.filter((name) => name.endsWith(".wasm") || name.startsWith("assets/main"));
  assert.deepEqual(assets, [...new Set(assets)]);
  await it.page.close();
  server.close();

  const offline = await open();
  await offline.choose("Example", "C: a calculator to run");
  await offline.click("Run");
  await shows(offline.role("status", "Outcome"), /Result\s+42/);
  await offline.tab("Graphs");
  await offline.page.locator("svg .node").first().waitFor();
  await offline.tab("Wasm");
  await shows(offline.role("textbox", "Wasm text"), /\(module/);
});

const copy = mkdtempSync(path.join(tmpdir(), "llathe-site"));
cpSync(SITE, copy, { recursive: true });
after(() => rmSync(copy, { recursive: true }));

visit("a new build shows at once, and then replaces the offline copy, with the prover if that was in it", async (it, { server, open }) => {
  await counts(it.page.locator("html[data-offline=true]"), 1);
  await it.tab("Check");
  await it.checked();
  await it.tab("Result");
  const rewrite = (name, from, to) => writeFileSync(path.join(copy, name), readFileSync(path.join(copy, name), "utf8").replace(from, to));
  rewrite("index.html", "<title>", "<title>new ");
  rewrite("service-worker.js", '"version":"', '"version":"new');
  const prover = server.requests.find((name) => name.includes("prover"));
  const newProver = "assets/llathe-prover-new-hash.wasm";
  cpSync(path.join(copy, prover), path.join(copy, newProver));
  rewrite("service-worker.js", prover, newProver);
  await it.reload();
  assert.match(await it.page.title(), /^new /);
  await it.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await eventually(async () => assert.ok(await it.page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting))));
  assert.deepEqual(server.requests.filter((name) => /prover|binaryen/.test(name)), [prover, newProver]);
  await it.page.close();
  server.close();
  await eventually(async () => {
    const { page } = await open();
    const title = await page.title();
    await page.close();
    assert.match(title, /^new /);
  });
}, { folder: copy });
