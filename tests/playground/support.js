// Opens the built site in a browser, under a base path. Every test fails on a console error or a request to elsewhere.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { launchChromium, serveFolder } from "../browser.js";
import { Playground } from "./playground.js";

export const SITE = fileURLToPath(new URL("../../dist/site", import.meta.url));
const PATIENCE = 30_000;

/** Each that has been started, by the function that does so. */
const browsers = new Map();
after(() => Promise.all(Array.from(browsers.values(), async (browser) => (await browser).close())));

/** Waits until a check passes. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

export const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));
export const lacks = (locator, pattern) => eventually(async () => assert.doesNotMatch(await locator.innerText(), pattern));
export const holds = (field, value) => eventually(async () => assert.equal(await field.inputValue(), value));
export const counts = (locator, count) => eventually(async () => assert.equal(await locator.count(), count));

/**
 * A test with a visitor who is new to the site. `options` are those of a browser context, `folder`, `launch`, and
 * `expected`, which matches the errors that the test brings about. With `opens: false`, the test opens the first page.
 */
export function visit(name, body, { folder = SITE, launch = launchChromium, opens = true, expected, ...options } = {}) {
  test(name, { timeout: 240_000 }, async (t) => {
    const server = await serveFolder(folder, "/some/base/");
    t.after(server.close);
    if (!browsers.has(launch)) browsers.set(launch, launch());
    const context = await (await browsers.get(launch)).newContext({ viewport: { width: 1440, height: 900 }, ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(PATIENCE);
    const faults = [];
    context.on("console", (message) => {
      const text = `${message.text()} ${message.location().url}`;
      if (message.type() === "error" && !expected?.test(text)) faults.push(text);
    });
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => request.url().replace("blob:", "").startsWith(new URL(server.url).origin) || faults.push(request.url()));
    const open = async (url = server.url) => {
      const playground = new Playground(await context.newPage());
      await playground.open(url);
      return playground;
    };
    try {
      await body(opens ? await open() : new Playground(await context.newPage()), { server, context, open, t });
    } finally {
      assert.deepEqual(faults, []);
    }
  });
}

export const TWICE = `define i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  %sum = mul i32 %v, 2
  ret i32 %sum
}
`;

export const LOOP = `define i32 @count(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %dead = mul i32 %i, 3
  %next = add i32 %i, 2
  br label %head
done:
  ret i32 %i
}
`;

/** A module of many functions, each a little different. None counts by one, for that loop folds away. */
export function manyFunctions(count) {
  return Array.from({ length: count }, (_, index) => LOOP.replace("@count", `@f${index}`).replace("%i, 2", `%i, ${index + 2}`)).join("");
}

export const fragment = (work) => `#v1=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

export const file = (name, contents) => ({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
