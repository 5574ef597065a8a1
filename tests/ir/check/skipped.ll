; What is skipped is counted with its reason.
; RUN: llathe check -passes=dce --min-checked 50 --proof-steps 0 %s
; EXIT: 1
; CHECK: Skipped 1: the interpreter cannot run inline assembly
; What cannot be run may still be proved.
; RUN: llathe check -passes=dce --min-checked 100 %s
; CHECK: Proved 1
; Without passes or a second file there is nothing to compare.
; RUN: llathe check %s
; EXIT: 1
; CHECK: @src
; CHECK: --against
define void @f() {
  %dead = add i8 1, 2
  call void asm sideeffect "nop", ""()
  ret void
}
