; `lower-atomic` and `lower-invoke` each lower their own instructions, and leave the other's.
; RUN: llathe opt -passes=lower-atomic,gvn %s
; CHECK: ret i32 9
; CHECK: invoke void
; COUNT-0: fence
; COUNT-0: seq_cst
; RUN: llathe opt -passes=lower-invoke %s
; CHECK: fence
; CHECK: call void @g
; COUNT-0: landingpad

declare void @g()
declare i32 @personality(...)

define i32 @atomics(ptr %p) {
  store atomic i32 5, ptr %p seq_cst, align 4
  fence acquire
  %a = atomicrmw add ptr %p, i32 2 monotonic
  %b = cmpxchg ptr %p, i32 7, i32 9 seq_cst seq_cst
  %c = cmpxchg ptr %p, i32 7, i32 11 seq_cst seq_cst
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define void @invokes() personality ptr @personality {
  invoke void @g() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  ret void
}
