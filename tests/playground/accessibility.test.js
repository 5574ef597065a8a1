import assert from "node:assert/strict";
import axe from "axe-core";
import { eventually, holds, shows, visit } from "./support.js";
import { tour } from "./tour.js";

async function inspectEachView(it) {
  await it.page.evaluate(axe.source);
  const faults = [];
  for await (const view of tour(it)) {
    const { violations } = await it.page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    faults.push(...serious.map(({ id, nodes }) => `${view}: ${id}: ${nodes[0].target}: ${nodes[0].failureSummary}`));
    if (await it.page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push(`${view}: wider than the screen`);
  }
  assert.deepEqual(faults, []);
}

visit("no view has a serious violation, on a desktop in the light theme", inspectEachView, { colorScheme: "light" });

visit("no view has a serious violation, on a phone in the dark theme", inspectEachView, {
  colorScheme: "dark",
  viewport: { width: 320, height: 640 },
  hasTouch: true,
});

visit("on a phone that is held sideways, a diff or a graph has most of the screen, and nothing covers it", async (it) => {
  for (const [width, height] of [[568, 320], [740, 360], [915, 412]]) {
    await it.page.setViewportSize({ width, height });
    for (const [tab, view] of [["Passes", it.diff], ["Graphs", it.page.getByRole("application")], ["Compare", it.diff]]) {
      await it.tab(tab);
      const [box, footer] = [await view.boundingBox(), await it.page.locator("footer").boundingBox()];
      assert.ok(box.height > 0.6 * height && box.y + box.height <= footer.y + 1, `${tab} at ${width}: ${box.height}`);
    }
    assert.equal(await it.page.evaluate(() => document.documentElement.scrollWidth), width);
  }
}, { hasTouch: true });

visit("the theme follows the system until one is chosen, which is kept", async (it) => {
  const isDark = () => it.page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  assert.ok(await isDark());
  await it.choose("Theme", "Light");
  assert.ok(!(await isDark()));
  await it.page.reload();
  await holds(it.role("combobox", "Theme"), "Light");
  assert.ok(!(await isDark()));
}, { colorScheme: "dark" });

visit("the keyboard alone gets from the top of the page to an instruction's origin", async (it) => {
  const { keyboard } = it.page;
  const tabTo = async (target) => {
    for (let presses = 0; presses < 30; presses++) {
      await keyboard.press("Tab");
      if (await target.evaluate((node) => node === document.activeElement)) return;
    }
    assert.fail(`Tab does not reach ${target}`);
  };
  await tabTo(it.pipeline);
  await keyboard.press("Control+a");
  await keyboard.type("sroa");
  await tabTo(it.input);
  await tabTo(it.page.getByRole("separator"));
  const { width } = await it.role("region", "Results").boundingBox();
  await keyboard.press("ArrowLeft");
  await eventually(async () => assert.ok((await it.role("region", "Results").boundingBox()).width > width));
  await tabTo(it.role("tab", "Result"));
  await keyboard.press("ArrowRight");
  await it.settled();
  await tabTo(it.steps);
  await tabTo(it.diff);
  await keyboard.press("n");
  await shows(it.role("status", "Origin of the instruction"), /Removed by sroa/);
});
