; What is inferred of a function that only reads through its argument.
; RUN: llathe opt -passes=cgscc(function-attrs) %s
; CHECK: ptr readonly captures(none) %p
; CHECK: attributes
; CHECK-SAME: norecurse
; CHECK-SAME: nounwind
; CHECK-SAME: willreturn
; CHECK-SAME: memory(argmem: read)

; The pointer is captured: in memory, as an integer, or as the result.
; RERUN: %x = load i32, ptr %p => store ptr %p, ptr @g
; COUNT-0: captures
; COUNT-0: readnone
; RERUN: load i32, ptr %p => ptrtoint ptr %p to i32
; COUNT-0: captures
; CHECK: memory(none)
; RERUN: ret ptr null => ret ptr %p
; CHECK: returned
; COUNT-0: captures(none)

; It never returns.
; RERUN: ret ptr null => br label %loop  loop: br label %loop
; CHECK: noreturn
; COUNT-0: willreturn

; Recursion touches no memory by itself, but may not end.
; RERUN: load i32, ptr %p => call ptr @f(ptr %p)
; CHECK: memory(none)
; COUNT-0: willreturn
; COUNT-0: norecurse

; The recursive call turns a write through the argument into one to a global.
; RERUN: %x = load i32, ptr %p => store i8 0, ptr %p  call ptr @f(ptr @g)
; COUNT-0: memory(argmem: write)

; The linker may pick a less optimized definition.
; RERUN: define => define linkonce_odr
; COUNT-0: memory
; COUNT-0: nounwind

@g = global ptr null

define ptr @f(ptr %p) {
  %x = load i32, ptr %p
  ret ptr null
}
