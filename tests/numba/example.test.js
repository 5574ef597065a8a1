// The example page, in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium, serveFolder } from "../browser.js";
import { inCheckout, SITE } from "./pyodide.js";

test("the example page", async (t) => {
  const [browser, server] = [await launchChromium(), await serveFolder(SITE, "/example/")];
  t.after(() => (server.close(), browser.close()));
  const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
  const [errors, foreign] = [[], []];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("request", (request) => request.url().startsWith("http") && !request.url().startsWith(server.url) && foreign.push(request.url()));
  const [source, run, status] = [page.getByRole("textbox"), page.getByRole("button", { name: "Run" }), page.getByRole("status")];
  const finished = () => run.click({ trial: true, timeout: 600_000 });

  await t.test("shows the times and the picture", async () => {
    await page.goto(server.url);
    await finished();
    assert.match(await status.textContent(), /^Both give the same result/);
    for (const name of ["Python", "@njit", "Compiling"]) {
      assert.match(await page.getByRole("row", { name }).textContent(), /\d ms/);
    }
    const colors = await page.locator("canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
    assert.ok(colors > 20, `${colors} colors`);
    await page.screenshot({ path: inCheckout("target/numba/example.png") });
  });

  await t.test("shows Numba's error for a function that it cannot compile", async () => {
    await source.fill("def draw(image):\n    image[0, 0] = len(dir(image))\n");
    await run.click();
    await finished();
    assert.match(await status.textContent(), /TypingError[^]*'dir'/);
  });

  assert.deepEqual({ errors, foreign }, { errors: [], foreign: [] });
});
