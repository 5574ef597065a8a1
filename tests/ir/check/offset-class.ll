; `isdigit` of a digit is any value but 0, so 5 more than that is any value but 5.
; RUN: llathe check %s
; EXIT: 3
; CHECK: Before: returns a value other than 5
; CHECK-NEXT: After:  returns 5
; RUN: llathe check before.ll --against right.ll
; CHECK: No difference
; RUN: llathe check before.ll --against wrong.ll
; EXIT: 3
; CHECK: Before: returns a value other than 22
declare i32 @isdigit(i32)

define i32 @src(i8 %byte) {
  %code = zext i8 %byte to i32
  %class = call i32 @isdigit(i32 %code)
  %sum = add i32 %class, 5
  ret i32 %sum
}

define i32 @tgt(i8 %byte) {
  ret i32 5
}

; FILE: before.ll
declare i32 @isdigit(i32)

define i32 @f() {
  %class = call i32 @isdigit(i32 48)
  %less = sub i32 7, %class
  %product = mul i32 %less, 3
  %flipped = xor i32 %product, 3
  ret i32 %flipped
}

; FILE: right.ll
define i32 @f() {
  ret i32 17
}

; FILE: wrong.ll
define i32 @f() {
  ret i32 22
}
