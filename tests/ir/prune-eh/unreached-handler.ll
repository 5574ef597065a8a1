; The handler of a callee that cannot unwind goes.
; RUN: llathe opt -passes=prune-eh %s
; COUNT-0: landingpad
; CHECK: nounwind

; The callee may unwind, or be replaced by one that does.
; RERUN: ; callee => call void @throws()
; CHECK: invoke
; COUNT-0: nounwind
; RERUN: define void @g => define weak void @g
; CHECK: invoke

declare i32 @personality(...)
declare void @throws()

define void @g() {
  ; callee
  ret void
}

define void @f() personality ptr @personality {
  invoke void @g() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
