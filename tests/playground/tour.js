// Brings up each view of the playground in turn, for the accessibility test and for screenshots.

/** Yields the name of each view while it shows. */
export async function* tour(it) {
  yield "result";
  await it.tab("Passes");
  await it.diff.locator(".removed").first().click();
  yield "passes";
  await it.tab("Edit passes");
  await it.tab("Graphs");
  yield "graphs";
  await it.tab("Options");
  await it.tab("Statistics");
  yield "statistics";
  await it.tab("primes.c");
  await it.tab("Compare");
  await it.role("textbox", "Second pipeline").fill("sroa,inst");
  await it.role("listbox", "Completions").waitFor();
  await it.settled();
  yield "completion";
  await it.page.keyboard.press("Enter");
  await it.settled();
  yield "compare";
  await it.choose("Example", "C: what restrict buys");
  await it.role("group", "List of remarks").getByRole("button").first().click();
  yield "remarks";
  await it.choose("Example", "Check: a wrong step in a pipeline");
  await it.role("group", "Counterexamples").waitFor();
  yield "counterexample";
  await it.tab("Check");
  yield "check";
  await it.choose("Example", "C: a calculator to run");
  await it.click("Run");
  await it.page.getByText("Printed").waitFor();
  yield "run";
  await it.tab("Wasm");
  yield "wasm";
  await it.click("Share");
  await it.role("textbox", "Link").waitFor();
  yield "share";
  await it.click("Close");
  await it.choose("Example", "C: optnone from clang -O0");
  await it.input.press("Control+f");
  yield "optnone";
  await it.enter("define i32 @f() {\n  ret i32 %x\n}\n");
  yield "error";
  await it.pipeline.fill("sroa,instcombine");
  await it.click("-O3");
  await it.click("Documents");
  await it.click("Duplicate collatz");
  await it.click("New");
  await it.click("Delete untitled");
  await it.role("button", "Restore untitled").waitFor();
  await it.settled();
  yield "documents";
}
