; `x + y - y` is a value that exists. A shift for the product would be a new instruction.
; RUN: llathe opt -passes=instsimplify %s
; CHECK: mul i32 %x, 8
; COUNT-0: add
; COUNT-0: shl

define i32 @f(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %back = sub i32 %sum, %y
  %scaled = mul i32 %back, 8
  ret i32 %scaled
}
