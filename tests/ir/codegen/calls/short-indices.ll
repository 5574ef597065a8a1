; Among many functions, the one that is called most comes first, where its index takes one byte.
; RUN: node make.js
; RUN: llathe compile -O0 -c many.ll -o out.o
; RUN: wasm-ld --no-entry --export=f out.o -o out.wasm
; RUN: call out.wasm e.f()
; OUT: 20298
; RUN: wat out.wasm
; CHECK: (func $g199
; CHECK: (func $g0

; FILE: make.js
const all = [...Array(200).keys()];
const calls = [...all, 199, 199].map((n, i) => `%r${i} = call i32 @g${n}() %s${i + 1} = add i32 %s${i}, %r${i}`);
const callees = all.map(n => `define i32 @g${n}() { ret i32 ${n} }`);
const caller = `define i32 @f() { %s0 = add i32 0, 0 ${calls.join("\n")} ret i32 %s202 }`;
require("fs").writeFileSync("many.ll", [...callees, caller].join("\n"));
