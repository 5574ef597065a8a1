; A division of 128 bits agrees with the helper that the module carries, however results are returned.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.f(-12345n, 1001n)
; OUT: -206906890
; RUN: llathe compile -O0 --multivalue-abi %s -o out.wasm
; RUN: call out.wasm e.f(-12345n, 1001n)
; OUT: -206906890

define i64 @f(i64 %high, i64 %divisor) "target-features"="+multivalue" {
  %wide = sext i64 %high to i128
  %a = shl i128 %wide, 64
  %b = sext i64 %divisor to i128
  %quotient = sdiv i128 %a, %b
  %rest = urem i128 %a, %b
  %upper = ashr i128 %quotient, 40
  %sum = add i128 %upper, %rest
  %r = trunc i128 %sum to i64
  ret i64 %r
}
