; A cleanup runs when an import throws, and the exception goes on. Its value and the stack pointer come through.
; RUN: llathe compile %s -o out.wasm
; RUN: call-with out.wasm { work(n) { if (n == 2) throw "stop" } } => \
; RUN:   let seen; try { e.guarded(40n) } catch (error) { seen = error }; [seen, e.noted()]
; OUT: stop,42
; RUN: llathe compile -O0 --exceptions=standard %s -o out.wasm
; RUN: call-with out.wasm { work(n) { if (n == 1) throw "stop" } } => \
; RUN:   let seen; try { e.guarded(40n) } catch (error) { seen = error }; [seen, e.noted()]
; OUT: stop,40
; With the feature switched off, the module has none of its instructions.
; RUN: llathe compile -mattr=-exception-handling %s -o out.wasm
; RUN: wat out.wasm
; CHECK-NOT: try
target triple = "x86_64-unknown-linux-gnu"

@note = global i64 0

declare void @work(i32)
declare i32 @__gxx_personality_v0(...)

define i64 @noted() {
  %note = load i64, ptr @note
  ret i64 %note
}

define internal ptr @inner(i32 %n) noinline {
  call void @work(i32 %n)
  ret ptr null
}

define void @guarded(i64 %start) personality ptr @__gxx_personality_v0 {
entry:
  invoke ptr @inner(i32 1) to label %next unwind label %pad
next:
  %more = add i64 %start, 2
  invoke ptr @inner(i32 2) to label %fine unwind label %pad
fine:
  ret void
pad:
  %reached = phi i64 [%start, %entry], [%more, %next]
  %exception = landingpad { ptr, i32 } cleanup
  store i64 %reached, ptr @note
  resume { ptr, i32 } %exception
}
