; Constructors in `.init_array` and its like run by priority, beside those of `llvm.global_ctors`.
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm [e.digits(), (e.__wasm_call_dtors(), e.__wasm_call_dtors(), e.digits())]
; OUT: 1234,12345
; RUN: llathe run %s --invoke digits
; OUT: 1234
; RUN: llathe run --interpret %s --invoke digits
; OUT: 1234
; RUN: llathe compile -c %s -o out.o
; RUN: wasm-ld --no-entry --import-undefined --export=digits --export=__wasm_call_ctors out.o -o out.wasm
; RUN: call-with out.wasm { __cxa_atexit: () => 0 } => e.__wasm_call_ctors(), e.digits()
; OUT: 1234
target triple = "wasm32-unknown-unknown"

@number = internal global i32 0
@late = internal constant [2 x ptr] [ptr @two, ptr @three], section ".init_array"
@early = internal constant ptr @one, section ".init_array.00100"
@last = internal constant ptr @five, section ".fini_array.any"
@llvm.used = appending global [3 x ptr] [ptr @late, ptr @early, ptr @last], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @four, ptr null }]

define internal void @append(i32 %digit) {
  %old = load i32, ptr @number
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr @number
  ret void
}

define internal void @one(i32 %argc, ptr %argv) { call void @append(i32 1)  ret void }
define internal void @two() { call void @append(i32 2)  ret void }
define internal void @three() { call void @append(i32 3)  ret void }
define internal void @four() { call void @append(i32 4)  ret void }
define internal void @five() { call void @append(i32 5)  ret void }

define i32 @digits() {
  %number = load i32, ptr @number
  ret i32 %number
}
