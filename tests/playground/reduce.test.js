import assert from "node:assert/strict";
import axe from "axe-core";
import { counts, holds, lacks, manyFunctions, shows, TWICE, visit } from "./support.js";

const notice = (it) => it.page.getByRole("status").filter({ hasText: "in a new document" });

visit("Reduce opens the heart of a counterexample as a new document", async (it) => {
  await it.choose("Example", "Check: a wrong step in a pipeline");
  const pipeline = await it.pipeline.inputValue();
  await it.click("Reduce");
  await shows(notice(it), /“wrong-pass” was reduced, in a new document: 21 → 6 instructions.*replace-calls changes the meaning of @average/);
  await shows(it.name, /^wrong-pass-reduced$/);
  await shows(it.input, /sdiv i32 %0, 2[^]*ashr i32 %0, 1[^]*call i32 @divide/);
  await lacks(it.input, /alloca|tbaa|attributes/);
  await holds(it.pipeline, pipeline);
  await shows(it.role("group", "Counterexamples"), /changed the meaning of average/);
  await it.click("Reduce");
  await shows(it.alert, /cannot be made any smaller/);
  await it.page.goBack();
  await shows(it.input, /alloca/);

  await it.choose("Example", "Check: a wrong rewrite, @src to @tgt");
  await it.click("Reduce");
  await shows(notice(it), /10 → 4 instructions/);
  await shows(it.input, /srem i32 %0, 8[^]*and i32 %0, 7/);
  await shows(it.role("group", "Findings"), /✗ wrong\s+@tgt does what @src cannot/);
  await it.reload();
  assert.deepEqual(await it.documentNames(), ["wrong-rewrite-reduced", "wrong-pass-reduced"]);
});

visit("a visitor who has gone on is only offered the result", async (it) => {
  await it.choose("Example", "Check: a wrong rewrite, @src to @tgt");
  await it.checked();
  await it.page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    const released = new Promise((resolve) => (globalThis.release = resolve));
    Worker.prototype.postMessage = function (order, ...rest) {
      void (order.method === "reduce" ? released : Promise.resolve()).then(() => postMessage.call(this, order, ...rest));
    };
  });
  await it.click("Reduce");
  await it.enter(TWICE);
  await it.page.evaluate(() => globalThis.release());
  await shows(notice(it), /10 → 4 instructions/);
  await shows(it.input, /@twice/);
  await it.click("Open it");
  await shows(it.input, /srem i32 %0, 8/);
  await it.page.goBack();
  await shows(it.input, /@twice/);
});

visit("a pipeline that fails is reduced too", async (it) => {
  await it.enter(`${manyFunctions(3)}declare void @other()\n`, "sroa,replace-calls<from=f1;to=other>");
  await shows(it.alert, /cannot stand in/);
  await it.click("Reduce");
  await shows(notice(it), /→ 0 instructions/);
  await lacks(it.input, /@f0|@f2/);
  await shows(it.alert, /`?@other`? cannot stand in for `?@f1/);
});

visit("a reduction shows its progress, outlasts a change of view, and keeps its best when it is stopped", async (it) => {
  await it.choose("Example", "Check: a wrong rewrite, @src to @tgt");
  await it.checked();
  // The worker is held after its first gain, so that the test does not race with it.
  await it.page.evaluate(() => {
    const handler = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
    Object.defineProperty(Worker.prototype, "onmessage", {
      set(receive) {
        let isHeld = false;
        handler.set.call(this, (event) => {
          if (!isHeld) receive(event);
          isHeld ||= event.data.progress?.gains > 0;
        });
      },
    });
  });
  await it.click("Reduce");
  await it.tab("Result");
  await shows(it.role("progressbar", "Reducing"), /try \d+: 10 → 10 instructions, 1,167 → [\d,]+ bytes/);
  await it.page.evaluate(axe.source);
  assert.deepEqual((await it.page.evaluate(() => globalThis.axe.run(".reduction"))).violations, []);
  await it.click("Stop and keep the best");
  await shows(notice(it), /until it was stopped/);
  await counts(it.role("progressbar", "Reducing"), 0);
  await shows(it.input, /alloca[^]*srem/);
  await lacks(it.input, /llvm.module.flags/);
  assert.deepEqual(await it.documentNames(), ["wrong-rewrite-reduced"]);
});
