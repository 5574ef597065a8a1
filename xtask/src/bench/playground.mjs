// Measures the built playground in Chromium. The arguments are its folder and a large file of IR.
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launchChromium, serveFolder } from "../../../tests/browser.js";
import { Playground } from "../../../tests/playground/playground.js";

const EDITS = 15;
const EXAMPLES = new URL("../../../web/playground/examples/", import.meta.url);

const [site, large] = process.argv.slice(2);
const [browser, server] = await Promise.all([launchChromium(), serveFolder(site, "/")]);
const it = new Playground(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
const { page } = it;
page.setDefaultTimeout(300_000);
const row = (figure, value) => console.log(`| ${figure} | ${value} |`);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function firstVisit() {
  // The server lets nothing be cached, so a file that is asked for twice counts twice.
  const size = (names) => `${names.reduce((sum, name) => sum + gzipSync(server.served.get(name), { level: 9 }).length, 0)} bytes`;
  await page.goto(server.url);
  await page.locator('[aria-label="Output"]').getByText("define").first().waitFor();
  const first = [...server.requests];
  await page.locator("html[data-offline=true]").waitFor();
  row("Until the first result, gzipped", size(first));
  row("With the offline copy", size(server.requests));
}

/** The milliseconds from the next key until the frame after the one in which an element shows a text. */
function timeUntilShown([selector, text]) {
  const typed = new Promise((resolve) => addEventListener("keydown", resolve, { once: true, capture: true }));
  globalThis.delay = typed.then(async ({ timeStamp }) => {
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(selector)?.textContent.includes(text));
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - timeStamp;
  });
}

/** The median delay after a key in a function that is put before an example. */
async function delayIn(example, tab, selector) {
  const text = readFileSync(new URL(example, EXAMPLES), "utf8").replace(/^(;|source_filename).*\n/gm, "");
  const targets = text.match(/^target .*\n/gm) ?? [];
  await it.enter(`${targets.join("")}define i32 @edited(i32 %x) {\n  %y = xor i32 %x, 1000\n  ret i32 %y\n}\n${text.replace(/^target .*\n/gm, "")}`, "default<O2>");
  await it.tab(tab);
  if (tab === "Passes") await it.choose("Function", "edited");
  await it.input.focus();
  for (const key of ["Control+Home", ...targets.map(() => "ArrowDown"), "ArrowDown", "End"]) await page.keyboard.press(key);
  const delays = [];
  for (let edit = 0; edit < EDITS; edit++) {
    const digit = String((edit % 9) + 1);
    await page.keyboard.press("Shift+ArrowLeft");
    await page.evaluate(timeUntilShown, [selector, `%x, 100${digit}`]);
    await page.keyboard.press(digit);
    delays.push(await page.evaluate(() => globalThis.delay));
    await page.waitForTimeout(150);
  }
  return median(delays);
}

async function typing() {
  for (const [tab, selector] of [["Result", '[aria-label="Output"]'], ["Passes", '[aria-label="Diff"]']]) {
    const delays = [];
    for (const example of readdirSync(EXAMPLES).filter((name) => name.endsWith(".ll"))) delays.push([await delayIn(example, tab, selector), example]);
    const [longest, example] = delays.toSorted((a, b) => b[0] - a[0])[0];
    row(`From a key to the ${tab} view: the middle example`, `${median(delays.map(([delay]) => delay)).toFixed(0)} ms`);
    row(`The slowest, ${example}`, `${longest.toFixed(0)} ms`);
  }
}

async function largeInput() {
  await page.evaluate(() => {
    globalThis.longTasks = [];
    new PerformanceObserver((list) => globalThis.longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: "longtask" });
  });
  // Playwright's search by role is itself a long task on a large page, so these use selectors.
  const idle = () => page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
  const tab = (name) => page.locator(`[role=tab]:text-is("${name}")`).click();
  const phase = async (name, work) => {
    const start = performance.now();
    await work();
    await idle();
    const seconds = (performance.now() - start) / 1000;
    await page.waitForTimeout(500);
    const longest = Math.max(0, ...(await page.evaluate(() => globalThis.longTasks.splice(0))));
    row(`Lua: ${name} (${seconds.toFixed(1)} s), longest task`, longest ? `${longest} ms` : "under 50 ms");
  };
  const stepThrough = async () => {
    const steps = page.locator('[aria-label="Steps"]');
    await steps.press("Home");
    for (let left = await steps.locator("li").count(); left > 1; left--) {
      await idle();
      await page.keyboard.press("ArrowDown");
    }
  };
  await tab("Result");
  await phase("open and optimize", async () => {
    await page.locator("[type=file]").setInputFiles(large);
    await page.locator('[aria-busy="true"]').first().waitFor();
  });
  await page.locator('[aria-label="Input IR"]').press("Control+Home");
  await phase("type 40 keys", () => page.keyboard.type(`;${"x".repeat(38)}\n`, { delay: 100 }));
  await phase("choose luaV_execute", async () => {
    await tab("Passes");
    await page.locator('select[aria-label="Function"]').selectOption("luaV_execute");
  });
  await phase("each step's diff", stepThrough);
  await phase("each step's graph", () => tab("Graphs").then(stepThrough));
  for (const name of ["Remarks", "Statistics", "Compare", "Wasm"]) await phase(`the ${name} view`, () => tab(name));
}

console.log("\n| Playground | Measured |\n|---|--:|");
try {
  await firstVisit();
  await typing();
  await largeInput();
} finally {
  await browser.close();
  server.close();
}
