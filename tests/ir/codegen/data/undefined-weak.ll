; A weak symbol that nothing defines is null, and calling it traps.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.variable_address(), e.function_address()]
; OUT: 0,0
; RUN: call out.wasm e.call()
; EXIT: 1
; CHECK: RuntimeError

@variable = extern_weak global i32
declare extern_weak i32 @function(i32)

define ptr @variable_address() {
  ret ptr @variable
}

define ptr @function_address() {
  ret ptr @function
}

define i32 @call() {
  %r = call i32 @function(i32 1)
  ret i32 %r
}
