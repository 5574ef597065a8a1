import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { counts, eventually, file, fragment, holds, lacks, LOOP, shows, TWICE, visit } from "./support.js";

const named = (name) => TWICE.replace("@twice", `@${name}`);
const lists = (it, names) => eventually(async () => assert.deepEqual((await it.documentNames()).sort(), names));

visit("a second tab gets a copy, and neither overwrites the other", async (first, { open }) => {
  await first.enter(named("old"));
  const second = await open();
  await shows(second.page.locator("main"), /is open in another tab, so this is a copy/);
  await first.enter(named("first"), "sroa");
  await second.tab("Statistics");
  await first.reload();
  await shows(first.input, /@first/);

  await second.enter(named("second"), "dce");
  for (const [it, text, pipeline] of [[first, /@first/, "sroa"], [second, /@second/, "dce"]]) {
    await it.reload();
    await shows(it.input, text);
    await holds(it.pipeline, pipeline);
  }
  await lists(first, ["untitled", "untitled (2)"]);
  await first.click("Delete untitled (2)");
  await shows(first.alert, /open in another tab/);
});

visit("without locks, as over plain HTTP, both tabs' versions are kept", async (_, { context, open }) => {
  await context.addInitScript(() => delete Navigator.prototype.locks);
  const first = await open();
  await first.enter(named("old"));
  const second = await open();
  await first.enter(named("first"));
  await second.tab("Statistics");
  await second.enter(named("second"));
  await shows(second.page.locator("main"), /Both are kept/);
  for (const [it, text] of [[first, /@first/], [second, /@second/]]) {
    await it.reload();
    await shows(it.input, text);
  }
});

visit("undo never brings another document's text, and lasts through a switch and a reload", async (it, { server }) => {
  await it.role("button", "Documents").click();
  await it.click("New");
  await shows(it.name, /^untitled$/);
  await it.enter(named("mine"));
  await it.page.goto(server.url + fragment({ input: LOOP }));
  await shows(it.input, /@count/);
  await it.input.press("Control+z");
  await shows(it.input, /@count/);
  await it.openDocument("untitled");
  await it.reload();
  await shows(it.input, /@mine/);
  for (let presses = 0; presses < 3; presses++) await it.input.press("Control+z");
  await lacks(it.input, /define/);
  await it.input.press("Control+y");
  await shows(it.input, /@mine/);
});

visit("edits to a link outlast Back, Forward, a second link and the tab", async (it, { server, open }) => {
  const link = (name) => server.url + fragment({ input: named(name), settings: { name } });
  await it.enter(named("mine"));
  await it.page.goto(link("one"));
  await shows(it.input, /@one/);
  await it.enter(named("one_edited"), "dce");
  await it.page.goBack();
  await shows(it.input, /@mine/);
  await it.page.goForward();
  await shows(it.input, /@one_edited/);
  await it.page.goto(link("two"));
  await shows(it.input, /@two/);
  await it.enter(named("two_edited"));
  await it.page.close();

  const later = await open(link("one"));
  await shows(later.input, /@one\(/);
  await later.click("Open my changes");
  await shows(later.input, /@one_edited/);
  await holds(later.pipeline, "dce");
  for (const [name, text] of [["two", /@two_edited/], ["untitled", /@mine/]]) {
    await later.openDocument(name);
    await shows(later.input, text);
  }
});

visit("bitcode opens as its text, and a cut file is refused", async (it) => {
  const bitcode = readFileSync(new URL("../bitcode/program-14.bc", import.meta.url));
  await it.drop("cut.bc", bitcode.subarray(0, 1000));
  await shows(it.alert, /cut\.bc cannot be opened: .*cut short/);
  await it.drop("dropped.bc", bitcode);
  await shows(it.input, /source_filename = "program\.c"/);
  await it.page.locator("[type=file]").setInputFiles([file("opened.bc", bitcode)]);
  await lists(it, ["dropped", "opened"]);
});

visit("files and examples open beside the work, and source code is refused", async (it) => {
  await it.enter(named("mine"), "sroa,gvn");
  await it.drop("hello.c", "int main(void) { return 0; }\n");
  await shows(it.alert, /hello\.c cannot be opened: [^]*clang -S -emit-llvm .* hello\.c/);
  await shows(it.input, /@mine/);
  await it.page.locator("[type=file]").setInputFiles([file("a.ll", named("a")), file("b.ll", named("b"))]);
  await shows(it.output, /@b\(/);
  await it.pipeline.fill("dce");
  await it.choose("Example", "C: structs that vanish");
  await holds(it.pipeline, "default<O2>");
  await lists(it, ["a", "b", "shapes", "untitled"]);
  for (const [name, text, pipeline] of [["b", /@b\(/, "dce"], ["untitled", /@mine/, "sroa,gvn"]]) {
    await it.openDocument(name);
    await shows(it.input, text);
    await holds(it.pipeline, pipeline);
  }
  // An example that was only looked at leaves nothing behind.
  await lists(it, ["a", "b", "untitled"]);
});

visit("a pipeline that a preset replaced comes back, with its passes that are switched off", async (it) => {
  await it.enter(TWICE, "sroa,gvn");
  await it.tab("Edit passes");
  await it.role("checkbox", "Run gvn, pass 2").uncheck();
  await it.click("-O1");
  await it.click("-O3");
  await it.reload();
  await it.click("Custom");
  await holds(it.pipeline, "function(sroa)");
  await it.tab("Edit passes");
  assert.ok(!(await it.role("checkbox", "Run gvn, pass 2").isChecked()));

  await it.click("Undo a change of passes or tuning");
  await holds(it.pipeline, "default<O3>");
  await it.pipeline.press("Control+z");
  await holds(it.pipeline, "default<O1>");
  await it.click("Redo a change of passes or tuning");
  await holds(it.pipeline, "default<O3>");
});

visit("documents are named, duplicated, and deleted with undo", async (it) => {
  const name = '<img src=x> & "it\'s"';
  await it.enter(named("original"), "sroa");
  await it.click("Documents");
  await it.click("Rename untitled");
  await it.page.keyboard.type(`${name}\n`);
  await eventually(async () => assert.equal(await it.name.innerText(), name));
  await it.click(`Duplicate ${name}`);
  await shows(it.name, /\(2\)$/);
  await it.enter(named("copy"));
  await holds(it.pipeline, "sroa");

  await it.click(`Delete ${name} (2)`);
  await shows(it.input, /@original/);
  await lists(it, [name]);
  await counts(it.page.locator("img[src=x]"), 0);
  await it.click("Undo");
  await shows(it.input, /@copy/);

  await it.click(`Delete ${name}`);
  await lists(it, [`${name} (2)`]);
  await it.reload();
  await it.click("Documents");
  await it.click(`Restore ${name}`);
  await it.openDocument(name);
  await shows(it.input, /@original/);

  await it.click(`Delete ${name} (2)`);
  await it.click("Erase all");
  await counts(it.role("list", "Deleted documents"), 0);
  await it.reload();
  await lists(it, [name]);
});
