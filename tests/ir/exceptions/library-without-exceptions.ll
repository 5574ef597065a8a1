; A program that never throws links with a C++ library that lacks what handlers call.
; RUN: llathe compile -c %s -o out.o
; RUN: llathe compile -c work.ll -o work.o
; RUN: wasm-ld --no-entry --export=f out.o work.o -o out.wasm
; RUN: call out.wasm e.f()
; OUT: 7
target triple = "wasm32-unknown-wasi"

@type = constant i8 0

define void @__cxa_throw(ptr, ptr, ptr) {
  unreachable
}

declare i32 @work()
declare ptr @__cxa_begin_catch(ptr)
declare i32 @__gxx_personality_v0(...)

define i32 @f() personality ptr @__gxx_personality_v0 {
  %result = invoke i32 @work() to label %fine unwind label %pad
fine:
  ret i32 %result
pad:
  %exception = landingpad { ptr, i32 } catch ptr @type catch ptr null
  %payload = extractvalue { ptr, i32 } %exception, 0
  call ptr @__cxa_begin_catch(ptr %payload)
  ret i32 1
}
; FILE: work.ll
define i32 @work() {
  ret i32 7
}
