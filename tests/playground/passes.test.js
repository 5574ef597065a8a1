import assert from "node:assert/strict";
import { counts, eventually, fragment, holds, lacks, LOOP, manyFunctions, shows, TWICE, visit } from "./support.js";

const texts = async (rows) => (await rows.locator("code").allInnerTexts()).map((text) => text.trim());
const lists = (rows, expected) => eventually(async () => assert.deepEqual(await texts(rows), expected));

visit("each step is listed with its effect, and the keyboard steps through them", async (it) => {
  await it.enter(TWICE, "dce,sroa,dce,instcombine");
  await it.tab("Passes");
  const [rows, chosen] = [it.steps.getByRole("option"), it.steps.getByRole("option", { selected: true })];
  await counts(rows, 5);
  await shows(chosen, /sroa\s+changed,[^]*2\s+instructions\s+−3\s+<?[\d.]+ ms/);
  await lacks(rows.nth(1), /changed/);
  for (const [key, expected] of [["ArrowDown", /^2\s+dce/], ["]", /instcombine/], ["ArrowLeft", /sroa/], ["Home", /Input/], ["End", /instcombine/]]) {
    await it.steps.press(key);
    await shows(chosen, expected);
  }
  await it.role("checkbox", "Hide unchanged").check();
  await counts(rows, 3);
});

visit("a diff is shown side by side or unified", async (it) => {
  await it.enter(TWICE, "sroa,instcombine");
  await it.tab("Passes");
  await it.step(2);
  await lists(it.diff.locator(".removed"), ["%sum = mul i32 %x, 2"]);
  await shows(it.diff.locator(".added"), /shl i32 %x, 1/);
  const offset = async () => {
    const [old, next] = await Promise.all([".removed", ".added"].map((side) => it.diff.locator(side).boundingBox()));
    return [next.x > old.x, next.y > old.y];
  };
  assert.deepEqual(await offset(), [true, false]);
  await it.click("Unified");
  assert.deepEqual(await offset(), [false, true]);
});

visit("renumbering is no change, but another operand is", async (it) => {
  const body = "%2 = mul i32 %0, 9\n%3 = mul i32 %0, %0\n%4 = mul i32 %0, %0\n%5 = xor i32 %3, 5\n%6 = udiv i32 %5, %4\nret i32 %6";
  await it.enter(`define i32 @f(i32 %0) {\n${body}\n}\n`, "dce,gvn");
  await it.tab("Passes");
  for (const scope of ["f", "Whole module"]) {
    await it.choose("Function", scope);
    await it.step(1);
    await lists(it.diff.locator(".removed"), ["%2 = mul i32 %0, 9"]);
    await counts(it.diff.locator(".added"), 0);
    await it.step(2);
    await lists(it.diff.locator(".added"), ["%4 = udiv i32 %3, %2"]);
  }
});

visit("an instruction tells which pass created it and which removed it", async (it) => {
  await it.enter(TWICE, "sroa,instcombine");
  await it.tab("Passes");
  const origin = it.role("status", "Origin of the instruction");
  await it.diff.getByText("alloca").click();
  await shows(origin, /In the input at line 2\. Removed by sroa \(step 0\)/);
  await it.page.keyboard.press("ArrowDown");
  await shows(origin, /store i32[^]*line 3/);

  await it.enter(`${LOOP}define i32 @f(i32 %n) {\n  %r = call i32 @count(i32 %n)\n  ret i32 %r\n}\n`, "inline,dce");
  await it.choose("Function", "f");
  await it.step(1);
  await it.diff.locator(".added").getByText("icmp").click();
  await shows(origin, /Created by inline \(step 0\).*It stays to the end/);
  await it.diff.locator(".added").getByText("mul").click();
  await shows(origin, /Created by inline \(step 0\).*Removed by dce \(step 1\)/);
});

visit("metadata and debug records can be hidden", async (it) => {
  await it.choose("Example", "C: nested loops, with debug records");
  await it.tab("Passes");
  await it.step(0);
  await shows(it.diff, /#dbg_declare/);
  await it.role("checkbox", "Hide debug records").check();
  await lacks(it.diff, /#dbg_/);
  await shows(it.diff, /!tbaa/);
  await it.role("checkbox", "Hide metadata").check();
  await lacks(it.diff, /!tbaa|!dbg/);
  await shows(it.diff, /store i32 %n, ptr %n.addr, align 4\n/);
});

visit("functions are demangled, and can be filtered", async (it) => {
  const names = ["_ZN3geo4areaEdi", "_ZN4core3fmt5write17h0123456789abcdefE", "_ZN8__main__4normB2v1B8c8tJTIeFEd", "f"];
  await it.enter(names.map((name) => TWICE.replace("twice", name)).join("") + manyFunctions(12), "sroa");
  await it.tab("Passes");
  const options = it.role("combobox", "Function").getByRole("option");
  assert.deepEqual((await options.allInnerTexts()).slice(0, 5), ["Whole module", "geo::area(double, int)", "core::fmt::write", "__main__.norm", "f"]);
  await it.role("searchbox", "Filter functions").fill("FMT::");
  await counts(options, 3);
  await it.choose("Function", "core::fmt::write");
  await shows(it.diff, /@_ZN4core3fmt5write/);
});

visit("a long function is scrolled to its changes, and a removed one says so", async (it) => {
  const stores = (tag) => Array.from({ length: 400 }, (_, at) => `  store volatile i32 ${tag}${at}, ptr %p\n`).join("");
  const body = `${stores(1)}  %first = add i32 1, 2\n${stores(2)}  %second = add i32 1, 2\n  ret void`;
  await it.enter(`define internal void @f(ptr %p) {\n${body}\n}\n`, "dce,globaldce,verify");
  await it.tab("Passes");
  await shows(it.diff, /%first/);
  assert.ok((await it.diff.getByRole("option").count()) < 150);
  await it.diff.press("n");
  await it.diff.press("n");
  await shows(it.diff.getByRole("option", { selected: true }), /%second/);
  await it.step(3);
  await it.page.getByText("This function has been removed.").waitFor();
});

visit("a link to an instruction's end keeps it chosen, in one function and in the whole module", async (it) => {
  await it.enter(`@g = global i32 0\n${LOOP}${TWICE}`, "sroa,instcombine");
  await it.tab("Passes");
  const [origin, chosen] = [it.role("status", "Origin of the instruction"), it.diff.getByRole("option", { selected: true })];
  for (const [scope, layout, prefix] of [["twice", "Side by side", ""], ["Whole module", "Unified", "twice: "]]) {
    await it.choose("Function", scope);
    await it.click(layout);
    await it.step(0);
    await it.diff.getByRole("option").filter({ hasText: "%sum = mul" }).click();
    await shows(origin, new RegExp(`\\n${prefix}In the input at line 20\\. Removed by instcombine \\(step 1\\)`));
    await it.click("instcombine (step 1)");
    await shows(it.steps.getByRole("option", { selected: true }), /^1\s+instcombine/);
    await shows(chosen.locator(".removed"), /%sum = mul i32 %x, 2/);
    await shows(origin, /%sum = mul i32 %x, 2/);
    assert.ok(await it.diff.evaluate((node) => node === document.activeElement));
  }
});

visit("the keys of steps and differences work wherever nothing is being typed", async (it) => {
  await it.enter(TWICE, "sroa,dce,instcombine");
  const chosen = it.steps.getByRole("option", { selected: true });
  await it.tab("Passes");
  await shows(it.diff, /alloca/);
  await it.page.keyboard.press("n");
  await shows(it.diff.getByRole("option", { selected: true }), /alloca/);
  await it.page.keyboard.press("]");
  await shows(chosen, /instcombine/);
  await it.tab("Graphs");
  await it.page.keyboard.press("[");
  await shows(chosen, /sroa/);
  await it.input.press("Control+End");
  await it.page.keyboard.type("; ]");
  await shows(it.input, /; \]/);
  await it.settled();
  await shows(chosen, /sroa/);
});

visit("unnamed functions keep the numbers of the input", async (it, { server, open }) => {
  const input = `@0 = global i32 0\n${TWICE.replace("i32 @twice", "internal i32 @1")}${LOOP.replace("@count", "@2")}${TWICE.replace("twice", "3")}`;
  await it.enter(input, "sroa,globaldce,dce");
  await it.tab("Passes");
  assert.deepEqual(await it.role("combobox", "Function").getByRole("option").allInnerTexts(), ["Whole module", "@1", "@2", "@3"]);
  await it.choose("Function", "@2");
  await it.step(3);
  await lists(it.diff.locator(".removed"), ["%dead = mul i32 %i, 3"]);
  await it.choose("Function", "Whole module");
  await it.diff.locator(".removed").click();
  await shows(it.role("status", "Origin of the instruction"), /@2: In the input/);

  const old = await open(server.url + fragment({ input, settings: { pipeline: "sroa,dce", tab: "passes", scope: { function: "" }, step: 1 } }));
  await holds(old.role("combobox", "Function"), "@1");
  await shows(old.steps.getByRole("option", { selected: true }), /^1\s+dce/);
});

visit("no diff stays under another function, and the filter outlasts a change of tab", async (it) => {
  await it.enter(manyFunctions(12), "dce");
  await it.tab("Passes");
  await shows(it.diff, /@f0/);
  const frames = await it.role("combobox", "Function").evaluate(async (menu) => {
    menu.value = "f7";
    menu.dispatchEvent(new Event("change", { bubbles: true }));
    const texts = [];
    while (!texts.at(-1)?.includes("@f7")) {
      await new Promise((resolve) => setTimeout(resolve));
      texts.push(document.querySelector(".diff-body")?.textContent ?? "");
    }
    return texts;
  });
  assert.doesNotMatch(frames.join(), /@f0/);
  await it.role("searchbox", "Filter functions").fill("f1");
  await it.tab("Result");
  await it.tab("Graphs");
  await holds(it.role("searchbox", "Filter functions"), "f1");
});
