; A command's constructors wait for its first export to be called, and its destructors follow `_start`.
; RUN: llathe compile %s start.ll -o out.wasm
; RUN: call-with out.wasm { say: (n) => console.log(n) } => console.log("ready"), e.other(5), e._start(), "done"
; OUT: ready
; OUT: 1
; OUT: 5
; OUT: 2
; OUT: 3
; OUT: done
; A module that calls them itself has chosen the time.
; RUN: llathe compile %s own.ll -o out.wasm
; RUN: call-with out.wasm { say: (n) => console.log(n) } => e.other(5), e.prepare(), "done"
; OUT: 5
; OUT: 1
; OUT: done
; So has a user who exports the function.
; RUN: llathe compile %s --export __wasm_call_ctors -o out.wasm
; RUN: call-with out.wasm { say: (n) => console.log(n) } => console.log("ready"), e.__wasm_call_ctors(), "done"
; OUT: ready
; OUT: 1
; OUT: done
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @last, ptr null }]

declare void @say(i32)

define internal void @first() { call void @say(i32 1)  ret void }
define internal void @last() { call void @say(i32 3)  ret void }
define void @other(i32 %n) { call void @say(i32 %n)  ret void }
; FILE: start.ll
declare void @say(i32)
define void @_start() { call void @say(i32 2)  ret void }
; FILE: own.ll
declare void @__wasm_call_ctors()
define void @prepare() { call void @__wasm_call_ctors()  ret void }
