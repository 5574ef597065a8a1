// Saves a picture of each view of dist/site, at both widths and in both themes: node tests/playground/screenshots.js FOLDER
import { fileURLToPath } from "node:url";
import { launchChromium, serveFolder } from "../browser.js";
import { Playground } from "./playground.js";
import { tour } from "./tour.js";

const DEVICES = { desktop: { viewport: { width: 1440, height: 860 } }, phone: { viewport: { width: 320, height: 640 }, hasTouch: true } };

const [folder] = process.argv.slice(2);
const [browser, server] = await Promise.all([launchChromium(), serveFolder(fileURLToPath(new URL("../../dist/site", import.meta.url)), "/")]);
for (const [device, options] of Object.entries(DEVICES)) {
  const it = new Playground(await browser.newPage(options));
  await it.open(server.url);
  for await (const view of tour(it)) {
    for (const colorScheme of ["light", "dark"]) {
      await it.page.emulateMedia({ colorScheme });
      await it.page.screenshot({ path: `${folder}/${device}-${colorScheme}-${view}.png`, fullPage: true });
    }
  }
  await it.page.close();
}
await browser.close();
server.close();
