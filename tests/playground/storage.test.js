import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, file, holds, lacks, LOOP, shows, TWICE, visit } from "./support.js";

/** A link that the playground of commit d7ea7b8 made, and what it stored of a draft and of edits to that link. */
const VERSION_1 = JSON.parse(readFileSync(new URL("version-1.json", import.meta.url)));

const main = (it) => it.page.locator("main");

/** All that was set when `VERSION_1` was recorded. */
async function isWhole(it, name, input) {
  await shows(it.name, name);
  assert.equal(String((await it.download("Save the input as a file")).bytes), input);
  await holds(it.pipeline, "function(sroa,instcombine)");
  await shows(it.role("group", "Command"), /--inline-threshold=77 --unroll-loops=false --verify-each/);
  await holds(it.role("combobox", "Function"), "Whole module");
  await shows(it.steps.getByRole("option", { selected: true }), /instcombine/);
  assert.equal(await it.role("button", "Unified").getAttribute("aria-pressed"), "true");
  await it.tab("Edit passes");
  assert.ok(!(await it.role("checkbox", "Run gvn, pass 2").isChecked()));
  await it.tab("Compare");
  await holds(it.role("textbox", "Second pipeline"), "mem2reg");
}

visit("a link of version 1 opens whole", async (_, { server, open }) => {
  await isWhole(await open(server.url + VERSION_1.link), /^sent$/, VERSION_1.stored["draft-v1"].work.input.replace("@draft", "@sent"));
});

visit("the draft and the edited link of version 1 become documents, once", async (first, { server, open }) => {
  await first.page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }));
  await first.page.goto(`${server.url}blank`);
  await first.page.evaluate((stored) => new Promise((resolve) => {
    indexedDB.open("llathe").onsuccess = ({ target }) => {
      const store = target.result.transaction("work", "readwrite").objectStore("work");
      store.clear();
      for (const [key, value] of Object.entries(stored)) store.put(value, key);
      store.transaction.oncomplete = () => resolve();
    };
  }), VERSION_1.stored);

  const it = await open();
  await isWhole(it, /^draft$/, VERSION_1.stored["draft-v1"].work.input);
  await it.reload();
  await it.openDocument("sent (from a link)");
  await isWhole(it, /^sent/, VERSION_1.stored["link-v1"].work.input);
  assert.deepEqual((await it.documentNames()).sort(), ["draft", "sent (from a link)"]);
}, { serviceWorkers: "block" });

// The last is more than localStorage takes.
for (const lines of [0, 2000, 80_000]) {
  visit(`the last typing before a reload or a close is saved, after ${lines} lines of comments`, async (it, { open }) => {
    await it.page.locator("[type=file]").setInputFiles(file("long.ll", `; ${"-".repeat(78)}\n`.repeat(lines) + TWICE));
    await shows(it.output, /@twice/);
    await it.input.press("Control+Home");
    await it.page.keyboard.type("; one\n");
    await it.reload();
    await shows(it.input, /^; one/);
    await it.input.press("Control+Home");
    await it.page.keyboard.type("; two\n");
    await it.pipeline.fill("dce");
    await Promise.all([it.page.waitForEvent("close"), it.page.close({ runBeforeUnload: true })]);

    const later = await open();
    await holds(later.pipeline, "dce");
    const text = String((await later.download("Save the input as a file")).bytes);
    assert.ok(text.startsWith("; two\n; one\n") && text.endsWith(TWICE));
    assert.equal(text.length, 12 + 81 * lines + TWICE.length);
  });
}

/** While `isFull` is set, both kinds of storage refuse as they do when full. */
function fillable() {
  for (const [prototype, name] of [[IDBObjectStore.prototype, "put"], [Storage.prototype, "setItem"]]) {
    const store = prototype[name];
    prototype[name] = function (...values) {
      if (globalThis.isFull) throw new DOMException("full", "QuotaExceededError");
      return store.apply(this, values);
    };
  }
}

visit("full storage is said, loses nothing, and is tried again", async (it) => {
  await it.enter(LOOP);
  await it.page.evaluate(fillable);
  await it.page.evaluate(() => (globalThis.isFull = true));
  await it.enter(TWICE);
  await shows(main(it), /not being saved: the browser's storage is full/);
  assert.equal(String((await it.download("Save the input")).bytes), TWICE);
  await it.choose("Example", "C: structs that vanish");
  await it.openDocument("untitled");
  await shows(it.input, /@twice/);
  await shows(it.role("list", "Your documents"), /Not saved/);

  await it.page.evaluate(() => (globalThis.isFull = false));
  await lacks(main(it), /not being saved/);
  await it.reload();
  await shows(it.input, /@twice/);
});

visit("without storage or service workers it works, says that nothing is saved, and asks before it closes", async (_, { context, open }) => {
  await context.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: () => { throw new Error("blocked"); } });
    delete Navigator.prototype.serviceWorker;
  });
  const it = await open();
  await it.enter(TWICE);
  await shows(it.output, /shl/);
  await shows(main(it), /Your work is not being saved: the browser's storage is blocked/);
  await it.choose("Example", "C: structs that vanish");
  await it.openDocument("untitled");

  const asked = [];
  it.page.on("dialog", (dialog) => dialog.dismiss().then(() => asked.push(dialog.type())));
  await it.page.close({ runBeforeUnload: true });
  await eventually(() => assert.deepEqual(asked, ["beforeunload"]));
  await shows(it.input, /@twice/);
});
