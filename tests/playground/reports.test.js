import assert from "node:assert/strict";
import { counts, holds, lacks, shows, TWICE, visit } from "./support.js";

visit("remarks are listed, filtered, and shown at their lines", async (it) => {
  await it.choose("Example", "C: what restrict buys");
  const list = it.role("group", "List of remarks");
  await shows(list, /passed · gvn in cannot_alias/);
  await it.click("Missed");
  await lacks(list, /passed ·/);
  await shows(list, /missed · gvn in may_alias/);

  const message = await list.getByRole("listitem").first().locator("p").first().innerText();
  await list.getByRole("button", { name: /^Line/ }).first().click();
  await shows(it.page.locator(".cm-activeLine"), /load i32/);
  assert.ok((await it.page.locator(".remark-note").innerText()).includes(message));
  assert.ok((await it.page.locator(".remark-gutter .remark-dot").count()) > 1);
  await it.role("searchbox", "Search remarks").fill("no such words");
  await counts(list.getByRole("listitem"), 0);
});

visit("statistics chart the time and the instructions, and list the counters", async (it) => {
  await it.enter(TWICE, "sroa,instcombine,sroa");
  await it.tab("Statistics");
  await shows(it.role("table", "Time by pass"), /sroa\s+2\s+<?[\d.]+ ms/);
  await counts(it.role("table", "Time by pass").locator(".bar"), 2);
  await shows(it.role("table", "Counters"), /sroa\.\S+\s+1/);
  await it.role("img", "From 5 instructions to 2").getByTitle("instcombine: 2 instructions").click();
  await shows(it.diff, /shl i32/);
});

visit("two pipelines are compared by a diff, instructions and size", async (it) => {
  await it.enter(TWICE, "sroa,instcombine");
  await it.tab("Compare");
  const [second, table] = [it.role("textbox", "Second pipeline"), it.role("table", "Comparison")];
  await second.fill("dce");
  await shows(table, /Instructions\s+2\s+5\s+\+3 \(\+150\.0%\)\s+Bytes of Wasm\s+\d+\s+\d+\s+\+\d+/);
  await shows(it.diff.locator(".added").first(), /alloca/);
  await it.click("Swap");
  await holds(it.pipeline, "dce");
  await shows(table, /Instructions\s+5\s+2\s+−3/);
  await second.fill("dce,dce");
  await it.page.getByText("No difference").waitFor();
  await second.fill("nonsense");
  await shows(it.alert, /nonsense/);
});
