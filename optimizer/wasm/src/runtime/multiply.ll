; Above 128 bits the code generator writes a product out, and it drops the limb that is not used.
define i128 @$0(i128 %a, i128 %b) {
  %wide.a = zext i128 %a to i129
  %wide.b = zext i128 %b to i129
  %product = mul i129 %wide.a, %wide.b
  %result = trunc i129 %product to i128
  ret i128 %result
}
