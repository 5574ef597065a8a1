import assert from "node:assert/strict";
import { counts, holds, lacks, shows, TWICE, visit } from "./support.js";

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
