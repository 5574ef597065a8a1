; The shared code keeps only the flags that both copies have, and the end of a slot's life is no obstacle.
; RUN: llathe opt -passes=tail-merge %s
; COUNT-1: udiv
; COUNT-1: store volatile
; CHECK: add nuw i32

; A divisor has to stay a constant, so only what follows it is shared.
; RERUN: udiv i32 %b.sum, 7 => udiv i32 %b.sum, 9
; COUNT-2: udiv
; COUNT-1: store volatile

; Each trap keeps its own address.
; RUN: llathe opt -passes=tail-merge %s
; EDIT: ret void => call void @llvm.trap() unreachable
; COUNT-2: store volatile

@cell = global i32 0

define void @f(i1 %c, i32 %x) optsize {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %a, label %b
a:
  %a.sum = add nuw nsw i32 %x, 100000
  %a.part = udiv i32 %a.sum, 7
  call void @llvm.lifetime.end.p0(ptr %slot)
  %a.mixed = xor i32 %a.part, 100000
  store volatile i32 %a.mixed, ptr @cell
  ret void
b:
  %b.sum = add nuw i32 %x, 100000
  %b.part = udiv i32 %b.sum, 7
  %b.mixed = xor i32 %b.part, 100000
  store volatile i32 %b.mixed, ptr @cell
  ret void
}
