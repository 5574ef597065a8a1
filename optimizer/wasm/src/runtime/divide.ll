; Each step divides the first 64 bits of what is left by the first 32 of the divisor, rounded up. That never
; overshoots, and settles about 31 bits of the quotient.
define i128 @$0(i128 %a, i128 %b) {
entry:
  %a.wide = $1 i128 %a to i256
  %a.upper = lshr i256 %a.wide, 128
  %a.sign = trunc i256 %a.upper to i128
  %a.flipped = xor i128 %a, %a.sign
  %dividend = sub i128 %a.flipped, %a.sign
  %b.wide = $1 i128 %b to i256
  %b.upper = lshr i256 %b.wide, 128
  %b.sign = trunc i256 %b.upper to i128
  %b.flipped = xor i128 %b, %b.sign
  %divisor = sub i128 %b.flipped, %b.sign

  %divisor.zeros = call i128 @llvm.ctlz.i128(i128 %divisor, i1 false)
  %divisor.lead = trunc i128 %divisor.zeros to i32
  %dropped = call i32 @llvm.usub.sat.i32(i32 96, i32 %divisor.lead)
  %dropped.wide = zext i32 %dropped to i128
  %divisor.shifted = lshr i128 %divisor, %dropped.wide
  %divisor.top = trunc i128 %divisor.shifted to i64
  %is.cut = icmp ne i32 %dropped, 0
  %rounding = zext i1 %is.cut to i64
  %bound = add i64 %divisor.top, %rounding
  br label %test

test:
  %total = phi i128 [0, %entry], [%total.next, %step]
  %left = phi i128 [%dividend, %entry], [%left.next, %step]
  %fits = icmp uge i128 %left, %divisor
  br i1 %fits, label %step, label %done

step:
  %left.zeros = call i128 @llvm.ctlz.i128(i128 %left, i1 false)
  %left.lead = trunc i128 %left.zeros to i32
  %excess = sub i32 64, %left.lead
  %skipped = call i32 @llvm.smax.i32(i32 %excess, i32 %dropped)
  %skipped.wide = zext i32 %skipped to i128
  %left.shifted = lshr i128 %left, %skipped.wide
  %left.top = trunc i128 %left.shifted to i64
  %estimate = udiv i64 %left.top, %bound
  %digit = call i64 @llvm.umax.i64(i64 %estimate, i64 1)
  %digit.wide = zext i64 %digit to i128
  %place = sub i32 %skipped, %dropped
  %place.wide = zext i32 %place to i128
  %part = shl i128 %digit.wide, %place.wide
  %total.next = add i128 %total, %part
  ; Above 128 bits the code generator writes a product out.
  %part.wide = zext i128 %part to i129
  %divisor.wide = zext i128 %divisor to i129
  %product = mul i129 %part.wide, %divisor.wide
  %taken = trunc i129 %product to i128
  %left.next = sub i128 %left, %taken
  br label %test

done:
  %sign = xor i128 %a.sign, %b.sign
  %total.flipped = xor i128 %total, %sign
  %quotient = sub i128 %total.flipped, %sign
  %left.flipped = xor i128 %left, %a.sign
  %remainder = sub i128 %left.flipped, %a.sign
  ret i128 %$2
}
