import { counts, fragment, lacks, LOOP, shows, TWICE, visit } from "./support.js";

const pair = (src, tgt) => Object.entries({ src, tgt }).map(([name, body]) => `define i32 @${name}(i32 noundef %x) {\n${body}\nret i32 %r\n}\n`).join("");
const MASK = pair("%r = urem i32 %x, 8", "%r = and i32 %x, 7");

const verdict = (it) => it.role("status", "Verdict on the pair");
const summary = (it) => it.role("status", "Verdicts on the pipeline");
const rows = (it) => it.role("table", "Changes").locator("tbody tr");

visit("steps are tested and marked at once, and proved when Check is opened", async (it) => {
  await it.choose("Example", "Check: a wrong step in a pipeline");
  const steps = it.steps.getByRole("option");
  await steps.nth(1).getByRole("img", { name: /^\d tested$/ }).waitFor();
  await steps.nth(2).getByRole("img", { name: "1 wrong" }).waitFor();
  await counts(it.steps.getByRole("img", { name: "wrong" }), 1);
  await shows(it.role("group", "Counterexamples"), /replace-calls \(step 1\) changed the meaning of average\s+Given[^]*%a = [^]*Before[^]*After/);

  await it.tab("Check");
  await shows(it.role("table", "Changes"), /0\s+sroa\s+average\s+✓ proved\s[^]*1\s+replace-calls\s+average\s+✗ wrong/);
  await rows(it).getByRole("button", { name: "sroa" }).first().click();
  await steps.nth(1).getByRole("img", { name: /^\d proved$/ }).waitFor();
  await it.tab("Check");
  await it.tab("Options");
  await it.role("checkbox", "Check that each pass keeps the meaning").uncheck();
  await shows(it.role("group", "Findings"), /switched off/);
});

visit("a pair gets each kind of verdict", async (it) => {
  const findings = it.role("group", "Findings");
  await it.choose("Example", "Check: a wrong rewrite, @src to @tgt");
  await shows(findings, /✗ wrong\s+@tgt does what @src cannot\s+Given\s+.*%x = .*-\d/);
  await it.choose("Example", "Check: a proof, @src to @tgt");
  await shows(verdict(it), /^✓ proved$/);
  await it.choose("Example", "Check: a loop, proved up to a bound");
  await shows(verdict(it), /^◐ proved up to 8 iterations$/);
  // No test hits the one input on which these differ.
  await it.enter(pair("%r = add i32 0, 0", "%m = mul i32 %x, 40503\n%is = icmp eq i32 %m, 1234567891\n%r = zext i1 %is to i32"));
  await shows(findings, /✗ wrong\s+@tgt does what @src cannot\s+Given\s+.*%x = /);
  await it.enter(pair('%r = call i32 asm "nop", "=r"()', "%r = add i32 %x, 0"));
  await shows(verdict(it), /^\? skipped\n.*assembly/);
  await it.enter("define i32 @src() {\n  ret i32 0\n}\ndefine i64 @tgt() {\n  ret i64 0\n}\n");
  await shows(verdict(it), /^\? skipped\n@src and @tgt have different types$/);
});

visit("a counterexample has NaNs in their own form, and the text that the C library read", async (it) => {
  const findings = it.role("group", "Findings");
  await it.enter("define double @src() {\n  %r = fadd double 0x7FF0000000000001, 1.0\n  ret double %r\n}\ndefine double @tgt() {\n  ret double 1.0\n}\n", "");
  await it.tab("Check");
  await shows(findings, /@src\s+returns NaN\s+@tgt\s+returns 1\.0; the result is 1\.0 in place of NaN\s/);
  const taking = (type, src) => `declare i32 @strlen(ptr)\ndefine i1 @src(${type} noundef %x) {\n${src}\nret i1 %r\n}\ndefine i1 @tgt(${type} noundef %x) {\nret i1 false\n}\n`;
  await it.enter(taking("float", "%bits = bitcast float %x to i32\n%r = icmp eq i32 %bits, -8388603"));
  await shows(findings, /%x = -NaN\(0x5\)\s/);
  await it.enter(taking("ptr", "%n = call i32 @strlen(ptr %x)\n%r = icmp eq i32 %n, 2"));
  await shows(findings, /object1\+\d+ holds c"[a-c]{2}\\00"/);
});

visit("an unnamed function has its number in the input", async (it) => {
  await it.enter(`@0 = global i8 0\ndefine internal void @1() {\n  ret void\n}\n${TWICE.replace("twice", "2")}`, "globaldce,sroa");
  await it.tab("Check");
  await shows(rows(it).last(), /^1\s+sroa\s+@2\s+✓ proved$/);
});

visit("a link opens on the proof of a pasted pair", async (it, { open }) => {
  await it.enter(MASK);
  await it.tab("Check");
  await shows(verdict(it), /^✓ proved$/);
  await it.click("Share");
  const other = await open(await it.role("textbox", "Link").inputValue());
  await shows(verdict(other), /^✓ proved$/);
});

visit("a large module is checked on request, and its changes are paged, filtered and searched", async (it) => {
  await it.enter(Array.from({ length: 700 }, (_, at) => TWICE.replace("twice", `f${at}`)).join("") + LOOP, "sroa,instcombine");
  await it.tab("Check");
  await it.click("Check it");
  await shows(summary(it), /^1,401 changes: 1,400 proved, 1 proved up to a bound\.$/);
  await counts(rows(it), 100);
  await it.click("Show more");
  await counts(rows(it), 200);
  await it.role("searchbox", "Search changes").fill("F699 inst");
  await shows(rows(it), /1\s+instcombine\s+f699\s+✓ proved$/);
  await it.tab("Result");
  await it.tab("Check");
  await shows(rows(it), /f699/);
  await it.role("searchbox", "Search changes").fill("");
  await it.choose("Verdict", "1 proved up to a bound");
  await shows(rows(it), /count\s+◐ proved up to 2 iterations$/);
  await rows(it).getByRole("button").click();
  await shows(it.diff.locator(".removed").first(), /%dead/);
});

visit("without the prover the view says so and tests, and proves once that can be fetched", async (it, { server }) => {
  server.network.refused = /prover/;
  await it.open(server.url + fragment({ input: MASK, settings: { tab: "check" } }));
  await shows(it.alert, /The prover could not be downloaded, so changes are only tested/);
  await shows(verdict(it), /^○ tested on [\d,]+ inputs\n\w/);
  await lacks(verdict(it), /looking for/);

  server.network.refused = undefined;
  await shows(verdict(it), /^✓ proved$/);
  await counts(it.alert, 0);
}, { opens: false, expected: /Failed to load resource/ });
