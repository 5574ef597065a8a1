// The other tests run in Chromium.
import assert from "node:assert/strict";
import { launchFirefox } from "../browser.js";
import { counts, shows, TWICE, visit } from "./support.js";
import { tour } from "./tour.js";

visit("every view comes up in Firefox", async (it) => {
  const seen = [];
  for await (const view of tour(it)) seen.push(view);
  assert.equal(seen.at(-1), "documents");
}, { launch: launchFirefox });

visit("Firefox keeps the work, and the site for use offline", async (it, { server }) => {
  await it.enter(TWICE);
  await shows(it.output, /shl/);
  await counts(it.page.locator("html[data-offline=true]"), 1);
  server.close();
  await it.reload();
  await shows(it.input, /@twice/);
  await it.tab("Wasm");
  await shows(it.role("textbox", "Wasm text"), /i32\.shl/);
}, { launch: launchFirefox });
