import assert from "node:assert/strict";
import { fragment, holds, lacks, LOOP, manyFunctions, shows, TWICE, visit } from "./support.js";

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
