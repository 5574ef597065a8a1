; Moving the fields into place and multiplying by 2^112 corrects the exponent, and normalizes a subnormal number.
define float @$0(i32 %half) {
  %magnitude = and i32 %half, 32767
  %moved = shl i32 %magnitude, 13
  %small = bitcast i32 %moved to float
  %scaled = fmul float %small, 0x46F0000000000000
  %finite = bitcast float %scaled to i32
  %special = or i32 %moved, 2139095040
  %is.finite = icmp ult i32 %magnitude, 31744
  %unsigned = select i1 %is.finite, i32 %finite, i32 %special
  %half.sign = and i32 %half, 32768
  %sign = shl i32 %half.sign, 16
  %bits = or i32 %unsigned, %sign
  %result = bitcast i32 %bits to float
  ret float %result
}
