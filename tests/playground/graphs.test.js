import assert from "node:assert/strict";
import { counts, eventually, LOOP, shows, visit } from "./support.js";

const names = (nodes, expected) => eventually(async () => assert.deepEqual(await nodes.locator(".name").allTextContents(), expected));

/** The edges of the exported DOT, by the first words of their nodes. */
async function edges(it) {
  await it.settled();
  const dot = String((await it.download("Export DOT")).bytes);
  const labels = [...dot.matchAll(/^ {2}n\d+ \[label="([^ \\]+)/gm)].map((match) => match[1]);
  return [...dot.matchAll(/n(\d+) -> n(\d+)/g)].map(([, from, to]) => `${labels[from]} ${labels[to]}`).sort();
}

visit("the graphs of a function mark its loop and the changed block", async (it) => {
  await it.enter(LOOP, "dce,verify");
  await it.tab("Graphs");
  const drawing = it.page.locator("svg.drawing");
  await names(drawing.locator(".node"), ["%entry", "%head", "%body", "%done"]);
  await names(drawing.locator(".in-loop"), ["%head", "%body"]);
  await names(drawing.locator(".changed"), ["%body"]);
  await counts(drawing.locator(".edge.back"), 1);
  assert.deepEqual(await drawing.locator(".edge text").allTextContents(), ["true", "false"]);
  assert.deepEqual(await edges(it), ["%body %head", "%entry %head", "%head %body", "%head %done"]);
  await it.step(0);
  assert.match(await drawing.textContent(), /%dead = mul/);
  await it.step(2);
  assert.doesNotMatch(await drawing.textContent(), /%dead/);
  await counts(drawing.locator(".changed"), 0);

  await it.click("Dominators");
  assert.deepEqual(await edges(it), ["%entry %head", "%head %body", "%head %done"]);
  await it.click("Post-dominators");
  assert.deepEqual(await edges(it), ["%done %head", "%head %body", "%head %entry", "exit %done"]);
});

visit("the call graph follows the steps, and marks recursion", async (it) => {
  const calls = (name, ...callees) => `define void @${name}() {\n${callees.map((callee) => `call void @${callee}()\n`).join("")}ret void\n}\n`;
  await it.enter(calls("top", "middle") + calls("middle", "outside") + calls("again", "again") + "declare void @outside()\n", "inline");
  await it.tab("Graphs");
  await it.click("Calls");
  await it.step(0);
  assert.deepEqual(await edges(it), ["again again", "middle outside", "top middle"]);
  await names(it.page.locator("svg .in-loop"), ["again"]);
  await it.step(1);
  assert.deepEqual(await edges(it), ["again again", "middle outside", "top outside"]);
  await names(it.page.locator("svg .changed"), ["top"]);
});

visit("a graph is panned and zoomed by mouse and keyboard", async (it) => {
  await it.enter(LOOP, "dce");
  await it.tab("Graphs");
  const [frame, box] = [it.page.getByRole("application"), () => it.page.locator("svg.drawing").boundingBox()];
  const first = await box();
  await frame.hover();
  await it.page.mouse.wheel(0, -200);
  await eventually(async () => assert.ok((await box()).width > 1.3 * first.width));
  const zoomed = await box();
  await it.page.mouse.move(1100, 500);
  await it.page.mouse.down();
  await it.page.mouse.move(1150, 530);
  await it.page.mouse.up();
  assert.equal(Math.round((await box()).x - zoomed.x), 50);
  await frame.press("ArrowRight");
  assert.equal(Math.round((await box()).x - zoomed.x), -10);
  await frame.press("-");
  assert.ok((await box()).width < zoomed.width);
  await it.click("Show all");
  assert.deepEqual(await box(), first);
});

visit("a large graph is drawn around a chosen block, and exported whole", async (it) => {
  const blocks = Array.from({ length: 300 }, (_, at) => `b${at}:\n  br label %b${at + 1}\n`).join("");
  await it.enter(`define void @f() {\n${blocks}b300:\n  ret void\n}\n`, "");
  await it.tab("Graphs");
  await it.page.getByText("The 120 nearest of 301 nodes are drawn").waitFor();
  await counts(it.page.locator("svg .name", { hasText: "%b290" }), 0);
  await it.choose("Around", "%b290");
  await counts(it.page.locator("svg .name", { hasText: "%b290" }), 1);
  assert.equal((await edges(it)).length, 300);
});

visit("names stay text in every view and export", async (it) => {
  const name = String.raw`<img src=x onerror=console.error(1)>&amp;\22\01\5CN`;
  await it.enter(LOOP.replace("@count", `@"${name}"`).replaceAll("%body", `%"${name}"`).replace("body:", `"${name}":`), "gvn,dce");
  for (const tab of ["Passes", "Check", "Remarks", "Statistics", "Compare", "Wasm", "Run", "Graphs"]) {
    await it.tab(tab);
    await counts(it.page.locator("img[src=x]"), 0);
    if (["Passes", "Wasm", "Run"].includes(tab)) await shows(it.role("region", "Results"), /<img src=x/);
  }
  for (const kind of ["Control flow", "Calls"]) {
    await it.click(kind);
    await it.settled();
    const svg = await it.page.evaluate((text) => {
      const { documentElement: root } = new DOMParser().parseFromString(text, "image/svg+xml");
      return { tag: root.namespaceURI, foreign: root.querySelectorAll("img, parsererror").length, text: root.textContent };
    }, String((await it.download("Export SVG")).bytes));
    assert.deepEqual([svg.tag, svg.foreign], ["http://www.w3.org/2000/svg", 0]);
    assert.match(svg.text, /<img src=x onerror=console.error\(1\)>&amp;/);
    const outsideStrings = String((await it.download("Export DOT")).bytes).replace(/"([^"\\]|\\["\\l])*"/g, "");
    assert.doesNotMatch(outsideStrings, /img|"|\\/);
  }
});

visit("an exported drawing needs no CSS, and each arrow has a direction", async (it) => {
  await it.enter(LOOP, "dce");
  await it.tab("Graphs");
  const svg = String((await it.download("Export SVG")).bytes);
  assert.doesNotMatch(svg, /<style|var\(/);
  for (const [shape] of svg.matchAll(/<(rect|text|marker) [^>]*>/g)) assert.match(shape, / fill="(#\w+|none)"/);
  const edges = [...svg.matchAll(/<path d="[^"]*?([\d.]+),([\d.]+)L([\d.]+),([\d.]+)"[^>]* marker-end="url\(#([\w-]+)\)"/g)];
  const arrows = edges.map(([, , from, , to, marker]) => `${marker} ${Math.sign(to - from)}`);
  assert.deepEqual(arrows.sort(), ["arrow 1", "arrow 1", "arrow 1", "back-arrow -1"]);
});

visit("a graph stays in view when a step shrinks it", async (it) => {
  const blocks = Array.from({ length: 40 }, (_, at) => `b${at}:\n  br label %b${at + 1}\n`).join("");
  await it.enter(`define void @f() {\n${blocks}b40:\n  ret void\n}\n`, "simplifycfg");
  await it.tab("Graphs");
  await it.step(0);
  const frame = it.page.getByRole("application");
  for (let presses = 0; presses < 15; presses++) await frame.press("ArrowDown");
  await frame.press("]");
  await counts(frame.locator(".node"), 1);
  const [node, view] = [await frame.locator(".node").boundingBox(), await frame.boundingBox()];
  assert.ok(node.y > view.y && node.y + node.height < view.y + view.height);
});

visit("an alias leads to what it stands for, and unnamed functions are told apart", async (it) => {
  const calls = (name, callee) => `define void @${name}() {\n  call void @${callee}()\n  ret void\n}\n`;
  const aliases = "@other = alias void (), ptr @0\n@unused = internal alias void (), ptr @1\n@data = global i8 0\n@datum = alias i8, ptr @data\n";
  await it.enter(aliases + calls("0", "1") + calls("1", "other"), "globaldce");
  await it.tab("Graphs");
  await it.click("Calls");
  await it.step(0);
  assert.deepEqual(await edges(it), ["@0 @1", "@1 other", "other @0", "unused @1"]);
  await it.step(1);
  assert.deepEqual(await edges(it), ["@0 @1", "@1 other", "other @0"]);
  assert.deepEqual(await it.page.locator("svg .note").allTextContents(), ["recursive", "recursive", "alias, recursive"]);
});
