; A cycle of wide values is narrowed to the bits that are used.
; RUN: llathe opt -passes=aggressive-instcombine %s
; CHECK: mul i32
; COUNT-0: i64 %

; The narrow shift would be poison.
; RERUN: mul nuw i64 %v, 3 => shl i64 %v, 40
; CHECK: shl i64

; Upper bits come down.
; RERUN: mul nuw => lshr
; EDIT: zext => sext
; CHECK: lshr i64

target datalayout = "e-p:32:32-n32:64"

define i32 @f(i32 %x, i1 %c) {
entry:
  %wide = zext i32 %x to i64
  br label %loop
loop:
  %v = phi i64 [%wide, %entry], [%next, %loop]
  %next = mul nuw i64 %v, 3
  br i1 %c, label %loop, label %done
done:
  %r = trunc i64 %next to i32
  ret i32 %r
}
