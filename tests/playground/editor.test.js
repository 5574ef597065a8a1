import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { counts, eventually, file, holds, lacks, manyFunctions, shows, TWICE, visit } from "./support.js";

visit("the result follows the input as it is typed, in colour", async (it) => {
  await shows(it.output, /define .*@count_primes/);
  for (const name of ["Input IR", "Pipeline", "Output"]) await counts(it.page.getByLabel(name), 1);
  await it.enter(TWICE);
  await shows(it.output, /shl i32 %x, 1/);
  await it.input.getByText("2", { exact: true }).dblclick();
  await it.page.keyboard.type("16");
  await shows(it.output, /shl i32 %x, 4/);

  const colour = (text) => it.input.getByText(text, { exact: true }).first().evaluate((node) => getComputedStyle(node).color);
  assert.equal(new Set(await Promise.all(["alloca", "i32", "@twice", "%slot", "16"].map(colour))).size, 5);
  const { name, bytes } = await it.download("Download .ll");
  assert.equal(name, "untitled.opt.ll");
  assert.match(String(bytes), /shl i32 %x, 4/);
});

visit("a long text that arrives as typing replaces a long text whole", async (it) => {
  await it.input.fill(manyFunctions(400));
  await shows(it.page.locator("footer"), /^3,200 →/);
  await it.input.fill(TWICE);
  await shows(it.page.locator("footer"), /^5 →/);
});

visit("search finds and replaces", async (it) => {
  await it.enter(TWICE, "");
  await it.input.press("Control+f");
  await it.page.keyboard.type("%slot");
  await counts(it.page.locator(".cm-searchMatch"), 3);
  await it.role("textbox", "Replace").pressSequentially("%place");
  await it.click("replace all");
  await shows(it.output, /%place = alloca/);
});

visit("an error is marked at its line and column, and the last result stays", async (it) => {
  await it.enter(TWICE);
  await it.enter(TWICE.replace("%sum = mul i32 %v", '%"😀" = mul i32 %nothing'));
  await shows(it.alert, /Line 5, column 18: .*%nothing/);
  await shows(it.page.locator(".cm-lintRange-error"), /^%nothing$/);
  await shows(it.output, /shl i32/);
  await it.click("Line 5, column 18");
  await it.page.keyboard.type("HERE");
  await shows(it.input, /i32 HERE%nothing/);
  await it.enter(TWICE);
  await counts(it.alert.or(it.page.locator(".cm-lintRange-error")), 0);
});

visit("files are opened and dropped, and Back leads to the one before", async (it) => {
  const [chooser] = await Promise.all([it.page.waitForEvent("filechooser"), it.click("Open…")]);
  await chooser.setFiles(file("twice.ll", TWICE.replaceAll("\n", "\r\n")));
  await shows(it.output, /@twice/);

  await it.drop("other.ll", TWICE.replace("@twice", "@dropped"));
  await shows(it.output, /@dropped/);
  await lacks(it.input, /@twice/);
  await it.page.goBack();
  await shows(it.output, /@twice/);

  await it.page.locator("[type=file]").setInputFiles(file("a.bc", [0x42, 0x43, 0xc0, 0xde, 0]));
  await shows(it.alert, /a\.bc cannot be opened: cannot read the bitcode at byte 4/);
  await shows(it.input, /@twice/);
});

visit("optnone is pointed out, and can be ignored", async (it) => {
  await it.choose("Example", "C: optnone from clang -O0");
  await shows(it.role("region", "Results"), /skip 1 function marked optnone/);
  await shows(it.output, /alloca/);
  await it.click("Ignore optnone");
  await lacks(it.output, /alloca/);
  await it.click("Honour optnone");
  await shows(it.output, /alloca/);
});

visit("every example opens without an error, beside its source", async (it) => {
  const examples = JSON.parse(readFileSync(new URL("../../web/playground/examples/catalogue.json", import.meta.url)));
  assert.deepEqual(new Set(examples.map(({ file }) => file.split(".").pop())), new Set(["c", "ll", "rs", "py"]));
  for (const { title, file, pipeline } of examples) {
    await it.choose("Example", title);
    await holds(it.pipeline, pipeline);
    await counts(it.alert, 0);
    if (file.endsWith(".ll")) {
      await counts(it.role("tab", file), 0);
      continue;
    }
    await shows(it.page.locator("footer"), file === "collatz.c" ? / \d+ of / : / [1-9]\d* of \d+ steps? changed/);
    await it.tab(file);
    await shows(it.role("textbox", "Source"), /^(\/\/|#) \w/);
  }
  await shows(it.diff.locator(".removed").first(), /NRT_incref/);
});

visit("long work shows its progress, and new input cancels it", async (it) => {
  await it.pipeline.fill(Array(400).fill("gvn,instcombine").join());
  await it.page.locator("[type=file]").setInputFiles(file("large.ll", manyFunctions(8000)));
  await shows(it.role("progressbar", "Optimizing"), /step \d+ of 800/);
  await it.enter(TWICE, "sroa");
  await shows(it.output, /mul i32 %x, 2/);
  await eventually(async () => assert.equal(await it.role("progressbar", "Optimizing").count(), 0));
});

visit("an example keeps its note while it is edited, and leaves nothing on another input", async (it) => {
  const [note, title] = [it.page.getByText("The check marks it"), "Check: a wrong step in a pipeline"];
  await it.choose("Example", title);
  await it.input.press("Control+End");
  await it.page.keyboard.type(";");
  await it.page.keyboard.insertText(` more\n${TWICE}`);
  await counts(it.role("combobox", "Function").getByRole("option", { name: "twice" }), 1);
  await counts(note, 1);
  await shows(it.name, /^wrong-pass$/);

  await it.enter(TWICE);
  await holds(it.pipeline, "default<O2>");
  await shows(it.name, /^untitled$/);
  await counts(note.or(it.role("tab", "wrong-pass.c")).or(it.alert), 0);

  await it.choose("Example", title);
  await it.drop("mine.ll", TWICE);
  await shows(it.name, /^mine$/);
  await holds(it.pipeline, "default<O2>");

  // What the visitor chose stays.
  await it.choose("Example", title);
  await it.pipeline.fill("sroa");
  await it.click("Documents");
  await it.click("Rename wrong-pass");
  await it.page.keyboard.type("chosen\n");
  await shows(it.name, /^chosen$/);
  await it.enter(TWICE);
  await counts(note, 0);
  await holds(it.pipeline, "sroa");
  await shows(it.name, /^chosen$/);
});

visit("keys in a large file are not handed on until the typing pauses", async (it) => {
  await it.page.locator("[type=file]").setInputFiles(file("large.ll", `; ${"-".repeat(78)}\n`.repeat(5000) + TWICE));
  await shows(it.output, /@twice/);
  await it.input.press("Control+End");
  // Each way in which the page could copy the text: into its Wasm, to a worker, and to the database.
  await it.page.evaluate(() => {
    globalThis.copies = 0;
    const isLarge = (value) => (typeof value === "string" ? value.length > 100_000 : Object.values(value ?? {}).some(isLarge));
    for (const [prototype, name] of [[TextEncoder.prototype, "encodeInto"], [Worker.prototype, "postMessage"], [IDBObjectStore.prototype, "put"]]) {
      const original = prototype[name];
      prototype[name] = function (value, ...rest) {
        globalThis.copies += isLarge(value);
        return original.call(this, value, ...rest);
      };
    }
    const { setTimeout } = globalThis;
    // However slow this machine is, there is no pause.
    globalThis.setTimeout = (work, delay = 0) => setTimeout(function wait() {
      return delay >= 100 && globalThis.isTyping ? setTimeout(wait, 20) : work();
    }, delay);
    globalThis.isTyping = true;
  });
  await it.page.keyboard.type("@added = global i8 7");
  await shows(it.input, /@added = global i8 7/);
  assert.equal(await it.page.evaluate(() => globalThis.copies), 0);
  await it.page.evaluate(() => (globalThis.isTyping = false));
  await shows(it.output, /@added = .*global i8 7/);
  assert.ok((await it.page.evaluate(() => globalThis.copies)) > 0);
});
