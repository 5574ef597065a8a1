import assert from "node:assert/strict";
import { counts, eventually, holds, lacks, shows, TWICE, visit } from "./support.js";

visit("presets and pipeline text choose the passes", async (it) => {
  await it.enter(TWICE);
  await it.click("-O0");
  await holds(it.pipeline, "default<O0>");
  await shows(it.output, /alloca/);
  await it.click("-Os");
  await lacks(it.output, /alloca/);
  assert.equal(await it.role("button", "-Os").getAttribute("aria-pressed"), "true");

  await it.pipeline.fill("sroa,nonsense");
  await shows(it.alert, /In the pipeline: .*nonsense/);
  assert.equal(await it.pipeline.getAttribute("aria-invalid"), "true");
});

visit("names of passes are completed, by keyboard and by mouse", async (it) => {
  const options = it.role("listbox", "Completions").getByRole("option");
  await it.pipeline.fill("");
  await it.pipeline.pressSequentially("function");
  await options.filter({ hasText: "function(" }).click();
  await holds(it.pipeline, "function()");
  await it.page.keyboard.type("sro");
  await shows(options.first(), /sroa\s+Splits/);
  await it.page.keyboard.press("Enter");
  await it.page.keyboard.type(",");
  const second = await options.nth(1).locator("code").innerText();
  await it.page.keyboard.press("ArrowDown");
  await shows(it.role("listbox", "Completions").getByRole("option", { selected: true }).locator("code"), new RegExp(`^${second}$`));
  await it.page.keyboard.press("Enter");
  await holds(it.pipeline, `function(sroa,${second})`);
  await it.page.keyboard.type(",");
  await options.first().waitFor();
  await it.page.keyboard.press("Escape");
  await counts(options, 0);
});

visit("passes are searched, added, moved, switched off and removed", async (it) => {
  await it.enter(TWICE, "sroa");
  await it.tab("Edit passes");
  await it.role("searchbox", "Search passes").fill("short patterns");
  await shows(it.role("list", "All passes"), /^instcombine function\s+Rewrites short patterns[^\n]*$/);
  await it.click("Add instcombine");
  await holds(it.pipeline, "function(sroa,instcombine)");
  await shows(it.output, /shl i32 %x, 1/);

  await it.click("Move up instcombine, pass 2");
  await holds(it.pipeline, "function(instcombine,sroa)");
  await it.page.keyboard.press("Alt+ArrowDown");
  await holds(it.pipeline, "function(sroa,instcombine)");
  const rows = it.role("list", "Passes in order").getByRole("listitem");
  await rows.nth(1).getByTitle("Drag to move").dragTo(rows.nth(0));
  await holds(it.pipeline, "function(instcombine,sroa)");

  await it.role("checkbox", "Run instcombine, pass 1").uncheck();
  await holds(it.pipeline, "function(sroa)");
  await shows(it.output, /mul i32 %x, 2/);
  await it.role("checkbox", "Run instcombine, pass 1").check();
  await it.click("Remove sroa, pass 2");
  await holds(it.pipeline, "function(instcombine)");
  await it.role("textbox", "Text of pass 1").fill("instcombine<no-verify-fixpoint>");
  await holds(it.pipeline, "function(instcombine<no-verify-fixpoint>)");
});

visit("a preset that is spelled out by an edit gives the same result", async (it) => {
  const before = await it.download("Download .ll");
  await it.tab("Edit passes");
  const inliner = it.page.getByRole("checkbox", { name: /^Run inline/ }).first();
  await inliner.uncheck();
  await shows(it.output, /call .*@is_prime/);
  await inliner.check();
  await it.settled();
  assert.match(await it.pipeline.inputValue(), /cgscc\(.*inline/);
  assert.equal(String((await it.download("Download .ll")).bytes), String(before.bytes));
});

visit("the tuning reaches the passes", async (it) => {
  const body = Array.from({ length: 8 }, (_, at) => `  store volatile i32 ${at}, ptr %p\n`).join("");
  await it.enter(`define void @callee(ptr %p) {\n${body}  ret void\n}\ndefine void @caller(ptr %p) {\n  call void @callee(ptr %p)\n  ret void\n}\n`);
  await lacks(it.output, /call void/);
  await it.tab("Options");
  await it.role("textbox", "Inline threshold").pressSequentially("-500");
  await shows(it.output, /call void @callee/);
  await it.click("Reset the tuning");
  await holds(it.role("textbox", "Inline threshold"), "");
  await lacks(it.output, /call void/);

  await it.pipeline.fill("internalize");
  await it.role("textbox", "Public symbols").pressSequentially("main, caller");
  await shows(it.output, /define internal void @callee[^]*define void @caller/);
  await it.choose("Unroll loops", "Off");
  await it.role("button", "Reset the tuning").waitFor();
  await counts(it.alert, 0);
});

visit("a completion keeps what follows it, and Tab takes it", async (it) => {
  // The text with its cursor, what is typed there, and the text after Tab.
  for (const [marked, typed, expected] of [
    ["|gvn", "sro", "sroa,gvn"],
    ["dce,|default<O2>", "sro", "dce,sroa,default<O2>"],
    ["ins|combine,dce", "t", "instsimplify,dce"],
    ["default<|>,gvn", "O", "default<O0>,gvn"],
    ["de|ault<O2>", "f", "default<O0>"],
    ["function|(gvn)", "", "function(gvn)"],
    ["-passes=|", "sro", "-passes=sroa"],
    ["-passes='|'", "sro", "-passes='sroa'"],
  ]) {
    await it.pipeline.fill(marked.replace("|", ""));
    await it.pipeline.evaluate((field, at) => field.setSelectionRange(at, at), marked.indexOf("|"));
    await (typed ? it.page.keyboard.type(typed) : it.page.keyboard.press("Control+Space"));
    const options = it.role("listbox", "Completions").getByRole("option");
    if (typed) await options.first().waitFor();
    await (typed ? it.page.keyboard.press("Tab") : options.filter({ hasText: "function(" }).click());
    await holds(it.pipeline, expected);
  }
  await it.page.keyboard.press("Tab");
  assert.ok(await it.pipeline.evaluate((field) => field !== document.activeElement));
});

visit("a pipeline may be written as on a command line", async (it) => {
  await it.enter(TWICE);
  const command = it.role("group", "Command");
  for (const [typed, meant] of [["-O1", "'default<O1>'"], ["-passes=sroa,gvn", "sroa,gvn"], [`--passes="function(sroa)"`, "'function(sroa)'"], ["-p 'sroa'", "sroa"]]) {
    await it.pipeline.fill(typed);
    await eventually(async () => assert.equal((await command.innerText()).split(" ")[2], `-passes=${meant}`));
    await it.settled();
    await counts(it.alert, 0);
    await lacks(it.output, /alloca/);
  }
  await it.pipeline.fill("-Oz");
  await counts(it.page.getByRole("button", { name: "-Oz", pressed: true }), 1);
  await it.tab("Compare");
  await it.role("textbox", "Second pipeline").fill("-O0");
  await shows(it.role("table", "Comparison"), /Instructions\s+2\s+5/);
});

visit("typing in the pipeline keeps the passes that are switched off", async (it) => {
  await it.enter(TWICE, "sroa,gvn,dce");
  await it.tab("Edit passes");
  const read = (rows) => rows.map((row) => `${row.querySelector(".grip").textContent || "off"} ${row.querySelector("[type=text]").value}`).join();
  const lists = (expected) => eventually(async () => assert.equal(await it.role("list", "Passes in order").getByRole("listitem").evaluateAll(read), expected));
  await it.role("checkbox", "Run gvn, pass 2").uncheck();
  await it.pipeline.fill("function(sroa,dce");
  await it.alert.waitFor();
  await it.pipeline.fill("mem2reg,sroa,dce,sccp");
  await lists("0 mem2reg,1 sroa,off gvn,2 dce,3 sccp");
  await it.pipeline.fill("sroa,gvn,dce");
  await lists("0 sroa,1 gvn,2 dce");
  await it.pipeline.fill("mem2reg,dce");
  await it.reload();
  await it.tab("Edit passes");
  await lists("0 mem2reg,off gvn,1 dce");
  await it.role("checkbox", "Run gvn, pass 2").check();
  await holds(it.pipeline, "function(mem2reg,gvn,dce)");
});

visit("an added pass comes into view, a double click counts once, and descriptions have no backticks", async (it) => {
  await it.tab("Edit passes");
  const rows = it.role("list", "Passes in order").getByRole("listitem");
  await rows.first().waitFor();
  await lacks(it.role("list", "All passes"), /`/);
  const [count, search] = [await rows.count(), it.role("searchbox", "Search passes")];
  await search.fill("early-cse");
  await it.role("button", "Add early-cse").dblclick();
  await counts(rows, count + 1);
  const [row, frame] = [await rows.last().boundingBox(), await it.page.locator(".pipeline-editor > .scroll").first().boundingBox()];
  assert.ok(row.y > frame.y && row.y + row.height <= frame.y + frame.height + 1);
  await it.tab("Input");
  await it.tab("Edit passes");
  await holds(search, "early-cse");

  await it.pipeline.fill("sroa,early-cse,dce");
  await it.role("button", "Remove sroa, pass 1").dblclick();
  await holds(it.pipeline, "function(early-cse,dce)");
  await it.role("button", "Move down early-cse, pass 1").dblclick();
  await holds(it.pipeline, "function(dce,early-cse)");
  await it.tab("Passes");
  await it.step(2);
  await shows(it.page.locator(".stage-head"), /with memssa, also/);
});
