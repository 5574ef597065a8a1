import assert from "node:assert/strict";
import { counts, eventually, holds, lacks, LOOP, shows, TWICE, visit } from "./support.js";

const outcome = (it) => it.role("status", "Outcome");
const input = (it) => outcome(it).getByRole("group", { name: "Input", exact: true });
const optimized = (it) => it.role("group", "Optimized");
const argument = (it, name) => it.page.getByRole("textbox", { name: new RegExp(`^${name} `) });
const interpret = (it) => it.page.getByRole("checkbox", { name: /^Interpret/ });

visit("a function is called with typed arguments, and prints with the C library", async (it) => {
  await it.enter(`@format = constant [12 x i8] c"%s %lld %g\\0A\\00"
declare i32 @printf(ptr, ...)
define internal void @private() {\n  ret void\n}
define i64 @show(ptr noundef align 1 dereferenceable(1) %text, i64 %big, double %real, <2 x i32> %lanes) {
  call i32 (ptr, ...) @printf(ptr @format, ptr %text, i64 %big, double %real)
  %lane = extractelement <2 x i32> %lanes, i32 1
  %wide = sext i32 %lane to i64
  %sum = add i64 %big, %wide
  ret i64 %sum
}
`, "");
  await it.tab("Run");
  assert.deepEqual(await it.role("combobox", "Function").getByRole("option").allInnerTexts(), ["private (internal)", "show"]);
  for (const [name, value] of [["ptr %text", "hi"], ["i64 %big", "9007199254740993"], ["double %real", "2.5"], ["<2 x i32> %lanes", "1,2"]]) {
    await argument(it, name).fill(value);
  }
  await it.click("Run");
  await shows(optimized(it), /Result\s+9007199254740995\s+Time\s+<?[\d.]+ m?s\s+Printed\s+hi 9007199254740993 2\.5\s*$/);
  await argument(it, "i64 %big").fill("many");
  await it.page.keyboard.press("Enter");
  await shows(it.alert, /`many` is not a value of the type `i64`/);
});

visit("a result is told apart from output that does not end its line", async (it) => {
  await it.enter("declare i32 @putchar(i32)\ndefine i32 @f() {\n  call i32 @putchar(i32 55)\n  ret i32 12\n}\n");
  await it.tab("Run");
  await it.click("Run");
  await shows(optimized(it), /Result\s+12\s+Time[^]*Printed\s+7$/);
});

visit("main gets its arguments and standard input, and gives an exit code", async (it) => {
  await it.enter(`declare i32 @getchar()\ndeclare i32 @putchar(i32)
define i32 @main(i32 %argc, ptr %argv) {\n  %c = call i32 @getchar()\n  call i32 @putchar(i32 %c)\n  ret i32 %argc\n}\n`);
  await it.tab("Run");
  await argument(it, "argv").fill("one two");
  await it.role("textbox", "Standard input").fill("Q");
  await it.click("Run");
  await shows(optimized(it), /Exit code\s+3[^]*Printed\s+Q$/);
});

visit("a trap is shown with what was printed, and the interpreter tells its line", async (it) => {
  await it.choose("Example", "C: a calculator to run");
  await argument(it, "ptr %expression").fill("1/0");
  await it.click("Run");
  await shows(outcome(it), /trapped: divide by zero[^]*Calculating 1\/0/);
  await it.page.getByRole("checkbox", { name: /^Interpret/ }).check();
  await it.click("Run");
  await input(it).getByRole("button", { name: /^Line/ }).click();
  await shows(it.page.locator(".cm-activeLine"), /sdiv/);
});

visit("what Numba made for x86-64 is retargeted, and prints what Numba got", async (it) => {
  await it.choose("Example", "Numba: x86-64 IR, run as Wasm");
  await it.click("Run");
  await shows(optimized(it), /Exit code\s+0[^]*Printed\s+37550402023$/);
});

visit("an endless loop is stopped by the button or by an edit, and the next call works", async (it) => {
  await it.enter(LOOP, "");
  await it.tab("Run");
  await argument(it, "i32 %n").fill("1");
  await it.click("Run");
  await it.page.getByRole("progressbar").waitFor();
  await it.click("Stop");
  await shows(outcome(it), /Stopped/);
  await it.click("Run");
  await shows(outcome(it), /Running/);
  await it.enter(LOOP, "dce");
  await lacks(outcome(it), /Running/);
  await argument(it, "i32 %n").fill("10");
  await it.click("Run");
  await shows(outcome(it), /Result\s+10/);
});

visit("arrays and structs are passed, and both sides show what was written", async (it) => {
  await it.enter(`define double @step(ptr %values, ptr %state, ptr %text, i1 %go) {
  %at = getelementptr float, ptr %values, i32 1
  %x = load float, ptr %at
  %y = fneg float %x
  store float %y, ptr %at
  %count = getelementptr { double, i16 }, ptr %state, i32 0, i32 1
  store i16 -1, ptr %count
  store i8 65, ptr %text
  %d = load double, ptr %state
  %r = select i1 %go, double %d, double 0.0
  ret double %r
}
`);
  await it.tab("Run");
  await argument(it, "ptr %values").fill("[1, 2]");
  await it.page.getByText("This is passed as text").waitFor();
  for (const [name, value] of [["ptr %values", "float[nan, 0x1.8p1, 0 x 20]"], ["ptr %state", "{double -inf, i16 0}"], ["ptr %text", "abc"], ["i1 %go", "true"]]) {
    await argument(it, name).fill(value);
  }
  for (const isInterpreted of [false, true]) {
    await interpret(it).setChecked(isInterpreted);
    await it.click("Run");
    await shows(outcome(it), /^Both do the same/);
    for (const side of [input(it), optimized(it)]) {
      await shows(side, /Result\s+-inf\s+Time.*\s.*\s+Written\s+%values \(arg1\)\s+float\[NaN, -3\.0, 0\.0 x 20\]\s+%state \(arg2\)\s+\{double -inf, i16 -1\}\s+%text \(arg3\)\s+c"Abc\\00"$/);
    }
  }
  await argument(it, "ptr %state").fill("{double 1,, i16 0}");
  await it.click("Run");
  await shows(it.alert, /in argument 2: expected a type such as `i32`.* at `, i16 0}`/);
});

visit("the form and the result outlast a change of tab, and a result goes with its function", async (it) => {
  await it.enter(`${TWICE}define internal i32 @gone(i32 %x) {\n  %r = add i32 %x, 100\n  ret i32 %r\n}\ndefine i32 @0() {\n  ret i32 5\n}\ndefine internal i32 @1() {\n  ret i32 6\n}\n`);
  await it.tab("Run");
  await argument(it, "i32 %x").fill("-21");
  await it.click("Run");
  await shows(optimized(it), /Result\s+-42\s/);
  await it.tab("Result");
  await lacks(it.output, /gone/);
  await it.tab("Run");
  await holds(argument(it, "i32 %x"), "-21");
  await shows(optimized(it), /Result\s+-42\s/);
  for (const [name, result] of [["gone (internal)", 100], ["@0", 5], ["@1 (internal)", 6]]) {
    await it.choose("Function", name);
    await lacks(outcome(it), /Result/);
    await it.click("Run");
    for (const side of [input(it), optimized(it)]) await shows(side, new RegExp(`Result\\s+${result}\\s`));
  }
});

visit("undefined behaviour is looked for in the input, also where the passes remove it", async (it) => {
  await it.enter("define i32 @f(i32 %x) {\n  %unused = sdiv i32 1, %x\n  ret i32 3\n}\n");
  await it.tab("Run");
  await interpret(it).check();
  await it.click("Run");
  await shows(input(it), /undefined behaviour: division by zero[^]*Line 2/);
  await shows(optimized(it), /Result\s+3/);
  await shows(outcome(it), /^The first has undefined behaviour/);
});

visit("output appears while a program runs, and survives Stop, also if it never ends", async (it) => {
  await it.enter(`@line = constant [6 x i8] c"again\\00"
declare i32 @puts(ptr)
define void @f(i1 %floods) {
entry:
  br label %print
print:
  call i32 @puts(ptr @line)
  br i1 %floods, label %print, label %idle
idle:
  br label %idle
}
`, "");
  await it.tab("Run");
  for (const [isInterpreted, floods] of [[false, false], [true, false], [false, true], [true, true]]) {
    await interpret(it).setChecked(isInterpreted);
    await argument(it, "i1 %floods").fill(String(floods));
    await it.click("Run");
    const printed = floods ? "Printed \\(its end\\)[^]*again\\nagain" : "Printed\\s+again$";
    await shows(input(it), new RegExp(`Running…\\s+${printed}`.replace("$", "\\s*$")));
    await it.role("progressbar", "Running").waitFor();
    await it.click("Stop");
    await shows(input(it), new RegExp(`Stopped\\.\\s+${printed}`.replace("$", "\\s*$")));
    assert.ok((await input(it).innerText()).length < 51_000);
  }
});

visit("a counterexample is replayed with one click, from a step and from Check", async (it) => {
  const result = async (name) => {
    await shows(it.role("group", name), /Result/);
    return /Result\s+(\S+)/.exec(await it.role("group", name).innerText())[1];
  };
  await it.choose("Example", "Check: a wrong step in a pipeline");
  await shows(it.role("group", "Counterexamples"), /Before/);
  const found = [...(await it.role("group", "Counterexamples").innerText()).matchAll(/(?:Before|After)\s+returns (-?\d+)/g)].map((match) => match[1]);
  await it.click("Replay");
  assert.deepEqual([await result("Before replace-calls"), await result("After replace-calls")], found);
  await shows(outcome(it), /^They differ in the result\./);
  await it.click("Leave the replay");
  await counts(it.role("group", "Before replace-calls"), 0);

  const version = (name, last) => `define i1 @${name}(ptr noalias noundef %text) {
  %length = call i32 @strlen(ptr %text)
  %limit = load i32, ptr @limit
  %extra = call i32 @extra(i32 %length)
  %sum = add i32 %limit, %extra
  %is_long = icmp eq i32 %length, 2
  %is_set = icmp ne i32 %sum, 0
  %r = and i1 %is_long, %is_set
  ret i1 ${last}
}
`;
  await it.enter(`@limit = external global i32\ndeclare i32 @strlen(ptr)\ndeclare i32 @extra(i32)\n${version("src", "%r")}${version("tgt", "false")}`, "");
  await it.tab("Check");
  await it.click("Replay");
  assert.deepEqual([await result("@src"), await result("@tgt")], ["1", "0"]);
  await shows(it.role("group", "@src"), /Printed\s+@extra\(2\)/);
  await interpret(it).uncheck();
  await it.click("Run");
  assert.deepEqual([await result("@src"), await result("@tgt")], ["1", "0"]);
});

visit("exported variables and text are compared, and addresses are not", async (it) => {
  const pair = (variable, type, first, second) => `@g = global ${variable} zeroinitializer
define void @a() {\n  store ${type} ${first}, ptr @g\n  ret void\n}
define void @b() {\n  store ${type} ${second}, ptr @g\n  ret void\n}
define void @f() {\n  call void @a()\n  ret void\n}
`;
  await it.tab("Run");
  for (const [ir, verdict, written] of [
    [pair("{ i32, [2 x i8] }", "i32", 1, 2), /^They differ in the memory\./, /@g\s+\{i32 2, i8\[0, 0\]\}/],
    [pair("<4 x i8>", "[3 x i8]", 'c"0x1"', 'c"0x2"'), /^They differ in the memory\./, /@g\s+c"0x2\\00"/],
    [pair("ptr", "ptr", "inttoptr (i32 16 to ptr)", "inttoptr (i32 32 to ptr)"), /^They differ only in addresses/, /@g\s+ptr 0x20/],
  ]) {
    await it.enter(ir, "replace-calls<from=a;to=b>");
    await it.choose("Function", "f");
    await it.click("Run");
    await shows(outcome(it), verdict);
    await shows(optimized(it), written);
  }
  await it.enter("@v = external global i32\ndefine i32 @f() {\n  %v = load i32, ptr @v\n  ret i32 %v\n}\n", "");
  await it.click("Run");
  await shows(it.alert, /under Definitions, as in @v = i32 0/);
});

visit("on a phone, the outcome of a replay comes into view", async (it) => {
  await it.choose("Example", "Check: a wrong step in a pipeline");
  await it.page.getByRole("button", { name: /^Replay/ }).first().click();
  const verdict = outcome(it).getByText(/^They differ/);
  await verdict.waitFor();
  await eventually(async () => assert.ok(await verdict.evaluate((node) => {
    const { x, y } = node.getBoundingClientRect();
    return document.elementFromPoint(x + 2, y + 2) === node;
  })));
}, { viewport: { width: 320, height: 640 } });
