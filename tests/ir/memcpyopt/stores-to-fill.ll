; Neighbouring stores of zero become a fill.
; RUN: llathe opt -passes=memcpyopt %s
; CHECK: i8 0, i32 16
; COUNT-0: store

; A byte lies between them.
; RERUN: i32 8 => i32 9
; COUNT-2: store

define void @f(ptr %p) {
  store i64 0, ptr %p
  %q = getelementptr i8, ptr %p, i32 8
  store i64 0, ptr %q
  ret void
}
