; Scales the number so that a unit is the last place of the result, and rounds it to an integer. A carry out of the
; fraction goes into the exponent, and on to infinity.
define i32 @$0($1 %argument) {
  %value = $2 $1 %argument to double
  %bits = bitcast double %value to i64
  %upper.wide = lshr i64 %bits, 32
  %upper = trunc i64 %upper.wide to i32
  %signed.exponent = lshr i32 %upper, 20
  %own.exponent = and i32 %signed.exponent, 2047
  ; The least exponent of a half, with the bias of a double.
  %exponent = call i32 @llvm.umax.i32(i32 %own.exponent, i32 1009)
  %scale.exponent = sub i32 2056, %exponent
  %scale.wide = zext i32 %scale.exponent to i64
  %scale.bits = shl i64 %scale.wide, 52
  %scale = bitcast i64 %scale.bits to double
  %magnitude = call double @llvm.fabs.f64(double %value)
  %scaled = fmul double %magnitude, %scale
  ; Adding 2^52 leaves the nearest integer in the low bits.
  %rounded = fadd double %scaled, 0x4330000000000000
  %rounded.bits = bitcast double %rounded to i64
  %significand = trunc i64 %rounded.bits to i32
  %steps = sub i32 %exponent, 1009
  %base = shl i32 %steps, 10
  %sum = add i32 %base, %significand
  %number = call i32 @llvm.umin.i32(i32 %sum, i32 31744)

  %payload.shifted = lshr i32 %upper, 10
  %payload = and i32 %payload.shifted, 511
  %nan = or i32 %payload, 32256
  %is.nan = fcmp uno double %value, %value
  %unsigned = select i1 %is.nan, i32 %nan, i32 %number
  %sign.shifted = lshr i32 %upper, 16
  %sign = and i32 %sign.shifted, 32768
  %result = or i32 %unsigned, %sign
  ret i32 %result
}
