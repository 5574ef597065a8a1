import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "llathe";
import { run, tools } from "./support.js";

const LIBRARY = `
  @word = private constant [6 x i8] c"lathe\\00"
  @words = global [2 x ptr] [ptr @word, ptr getelementptr (i8, ptr @word, i32 2)]
  @steps = internal global [2 x ptr] [ptr @twice, ptr @abs]
  @started = global i32 0
  @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
  @environ = external global ptr
  declare i32 @abs(i32)
  declare i32 @strlen(ptr)
  declare void @qsort(ptr, i32, i32, ptr)
  declare extern_weak void @absent()

  define internal void @start() {
    store volatile i32 41, ptr @started
    ret void
  }
  define internal i32 @twice(i32 %x) {
    %y = shl i32 %x, 1
    ret i32 %y
  }
  define internal i32 @order(ptr %a, ptr %b) {
    %x = load i32, ptr %a
    %y = load i32, ptr %b
    %d = sub i32 %x, %y
    ret i32 %d
  }
  define void @sort(ptr %numbers, i32 %count) {
    call void @qsort(ptr %numbers, i32 %count, i32 4, ptr @order)
    ret void
  }
  define i32 @step(i32 %which, i32 %x) {
    %at = getelementptr inbounds nuw ptr, ptr @steps, i32 %which
    %function = load volatile ptr, ptr %at
    %y = call i32 %function(i32 %x)
    ret i32 %y
  }
  define i32 @length(i32 %which) {
    %slot = alloca ptr
    %at = getelementptr inbounds nuw ptr, ptr @words, i32 %which
    %text = load ptr, ptr %at
    store volatile ptr %text, ptr %slot
    %length = call i32 @strlen(ptr %text)
    ret i32 %length
  }
  define i32 @linked() {
    %variables = load ptr, ptr @environ
    %has = icmp ne ptr %variables, null
    %lacks = icmp eq ptr @absent, null
    %both = and i1 %has, %lacks
    %result = zext i1 %both to i32
    ret i32 %result
  }`;

test("Pyodide loads a side module with data, function pointers and calls of its C library", async () => {
  const pyodide = await tools("pyodide").loadPyodide();
  pyodide.FS.writeFile("/library.so", (await compile(LIBRARY, { output: "side-module" })).wasm);
  const results = pyodide.runPython(`
import ctypes
library = ctypes.CDLL("/library.so")
numbers = (ctypes.c_int * 3)(3, 1, 2)
library.sort(numbers, 3)
started = ctypes.c_int.in_dll(library, "started").value
str([started, library.step(0, 4), library.step(1, -5), library.length(0), library.length(1), library.linked(), *numbers])`);
  assert.equal(results, "[41, 8, 5, 5, 3, 1, 1, 2, 3]");
});

for (const [encoding, node] of [["legacy", process.execPath], ["standard", process.env.RECENT_NODE]]) {
  test(`a side module throws, catches and jumps in Pyodide, in the ${encoding} encoding`, () => {
    const { stdout, stderr } = run(node, ["exceptions.js", encoding]);
    assert.equal(stdout.toString(), "0:fb.ac 7:fbac -2:fba2c~ 7:fbac 0:fb.ac -7:ffio -7:ffh~ 369140: 6000:\n105 2000 23 31\n", stderr);
  });
}
