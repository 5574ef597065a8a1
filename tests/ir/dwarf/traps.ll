; The address of a trap leads to its line, through the calls that were inlined.
; RUN: clang --target=wasm32 -g -O2 -Xclang -disable-llvm-passes -S -emit-llvm program.c -o in.ll
; RUN: llathe compile -g in.ll -o out.wasm
; RUN: node trap.js out.wasm
; OUT: check check.h:2, step program.c:5, run program.c:12
; OUT: check check.h:3, step program.c:5, run program.c:12
; OUT: step program.c:6, run program.c:12
; RUN: llathe compile -g -O0 --source-map in.ll -o out.wasm
; RUN: node trap.js out.wasm
; OUT: check check.h:2
; OUT: check check.h:3
; OUT: step program.c:6

; So it does once a linker has dropped a function, and has put an object from LLVM first.
; RUN: clang --target=wasm32 -gdwarf-4 -c other.c -o other.o
; RUN: llathe compile -g -c in.ll -o out.o
; RUN: wasm-ld --no-entry --export=run --export=other other.o out.o -o out.wasm
; RUN: llvm-dwarfdump --verify out.wasm
; RUN: node trap.js out.wasm
; OUT: check check.h:2, step program.c:5, run program.c:12
; OUT: check check.h:3, step program.c:5, run program.c:12
; OUT: step program.c:6, run program.c:12

; Line tables are enough for that, and each unit of a module has its own.
; RUN: clang --target=wasm32 -gline-tables-only -O2 -Xclang -disable-llvm-passes -S -emit-llvm program.c -o in.ll
; RUN: clang --target=wasm32 -g -S -emit-llvm other.c -o other.ll
; RUN: llathe compile -g other.ll in.ll -o out.wasm
; RUN: node trap.js out.wasm
; OUT: check check.h:2, step program.c:5, run program.c:12
; OUT: check check.h:3, step program.c:5, run program.c:12
; OUT: step program.c:6, run program.c:12
; RUN: llvm-dwarfdump --verify out.wasm
; RUN: llvm-dwarfdump --debug-info out.wasm
; COUNT-2: DW_TAG_compile_unit
; COUNT-1: DW_TAG_formal_parameter

; RUN: llathe compile -g --wasm-opt in.ll -o out.wasm
; EXIT: 2
; CHECK: which moves the code that it describes

; FILE: check.h
static inline void check(int x) {
  if (x == 1) __builtin_trap();
  if (x > 100) __builtin_trap();
}
; FILE: program.c
#include "check.h"
int unused(int x) { return x * x; }

static int step(int x) {
  check(x);
  return 1000 / (x - 3);
}

int run(int x) {
  int sum = 0;
  for (int i = x; i < 2 * x; i++)
    sum += step(i);
  return sum;
}
; FILE: other.c
int other(int x) { return x + 1; }
; FILE: trap.js
const file = process.argv[2];
const bytes = require("fs").readFileSync(file);
const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
let codeStart = 8;
for (;;) {
  let [id, size, shift] = [bytes[codeStart++], 0, 0];
  do size |= (bytes[codeStart] & 127) << (7 * shift++); while (bytes[codeStart++] > 127);
  if (id === 10) break;
  codeStart += size;
}
for (const x of [1, 200, 3]) {
  try {
    run(x);
  } catch ({ stack }) {
    const address = /wasm-function\[\d+\]:(0x\w+)/.exec(stack)[1] - codeStart;
    const options = ["--output-style=JSON", "--basenames", "--functions=short", `--obj=${file}`, String(address)];
    const [{ Symbol: frames }] = JSON.parse(require("child_process").execFileSync("llvm-symbolizer", options));
    console.log(frames.map((frame) => `${frame.FunctionName} ${frame.FileName}:${frame.Line}`).join(", "));
  }
}
