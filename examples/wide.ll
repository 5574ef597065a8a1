; Types that WebAssembly lacks. The module carries the helper for 128-bit division itself.
;
;   llathe compile examples/wide.ll -o wide.wasm
;   node examples/run.mjs wide.wasm multiply_modulo 9000000000000000000n 8000000000000000000n 1000000007n

define i64 @multiply_modulo(i64 %a, i64 %b, i64 %modulus) {
  %wide.a = zext i64 %a to i128
  %wide.b = zext i64 %b to i128
  %wide.modulus = zext i64 %modulus to i128
  %product = mul i128 %wide.a, %wide.b
  %rest = urem i128 %product, %wide.modulus
  %result = trunc i128 %rest to i64
  ret i64 %result
}
