; A harmless instruction is speculated, and the phi becomes a select.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK: select i1 %c, i32 %v, i32 0
; COUNT-0: {{br }}

; These may trap, or be seen.
; RERUN: add i32 %x, 1 => udiv i32 1, %x
; CHECK: br i1 %c
; COUNT-0: select
; RERUN: add i32 %x, 1 => load i32, ptr %p
; CHECK: br i1 %c
; COUNT-0: select
; RERUN: add i32 %x, 1 => load volatile i32, ptr %p
; CHECK: br i1 %c
; COUNT-0: select

define i32 @f(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %side, label %end
side:
  %v = add i32 %x, 1
  br label %end
end:
  %r = phi i32 [%v, %side], [0, %entry]
  ret i32 %r
}
