; An unused load goes with its address, but a volatile one stays.
; RUN: llathe opt -passes=dce %s
; COUNT-1: load
; CHECK: load volatile
; COUNT-0: getelementptr

define void @f(ptr %p) {
  %next = getelementptr i8, ptr %p, i32 4
  %plain = load i32, ptr %next
  %device = load volatile i32, ptr %p
  ret void
}
