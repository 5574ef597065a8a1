; Terms cancel and constants fold, in floating point only where the flags allow it.
; RUN: llathe opt -passes=reassociate %s
; CHECK: add i32 %y, 7
; COUNT-0: sub
; COUNT-2: fadd
; RERUN: fadd => fadd reassoc nsz
; COUNT-1: fadd

define i32 @ints(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 3
  %b = add nsw i32 %a, %y
  %c = sub i32 %b, %x
  %d = add nsw i32 %c, 4
  ret i32 %d
}

define float @floats(float %x) {
  %a = fadd float %x, 1.0
  %b = fadd float %a, 2.0
  ret float %b
}
