; A handler that nothing can reach does not bring the feature with it.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK-NOT: {{try|exception-handling}}
declare void @work() nounwind

define i32 @f() personality ptr null {
  invoke void @work() to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  landingpad { ptr, i32 } cleanup
  ret i32 1
}
