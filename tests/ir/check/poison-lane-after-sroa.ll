; Reading half of a vector must not bring in poison from the other half.
; RUN: llathe check -passes=sroa --inputs 500 %s
; CHECK: Ran 1 of 1
; CHECK-NOT: {{error|warning}}
define <2 x i8> @f(<4 x i8> %v) {
  %s = alloca <4 x i8>
  store <4 x i8> %v, ptr %s
  %w = load <2 x i8>, ptr %s
  ret <2 x i8> %w
}
