; Any write ends what is known of memory. A store that is overwritten at once goes.
; RUN: llathe opt -passes=early-cse %s
; COUNT-2: load
; COUNT-0: store i32 1

; With MemorySSA, only a write that may alias does.
; RUN: llathe opt -passes=early-cse<memssa> %s
; COUNT-1: load
; RERUN: noalias =>
; COUNT-2: load

define i32 @f(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  store i32 1, ptr %q
  store i32 2, ptr %q
  %c = load i32, ptr %p
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}
