; Arithmetic on extended lanes that is cut back again stays in the narrow ones.
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm -print-stages=flow
; CHECK-LABEL: @average
; COUNT-0: extend
; CHECK: i8x16.avgr_u
; CHECK-LABEL: @sum
; COUNT-0: extend
; CHECK: i8x16.add_sat_u
; CHECK-LABEL: @narrow
; COUNT-0: min
; CHECK: i16x8.narrow_i32x4_s
; CHECK: i8x16.narrow_i16x8_u
; RUN: call out.wasm [e.average(255, 254), e.sum(200, 100), e.sum(200, 5), e.narrow(-70000), e.narrow(70000), e.narrow(130)]
; OUT: 255,255,205,0,255,130

; Other constants mean something else.
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm -print-stages=flow
; EDIT: %s, splat (i16 1) => %s, splat (i16 2)
; EDIT: splat (i16 255) => splat (i16 254)
; EDIT: splat (i32 255) => splat (i32 256)
; COUNT-0: avgr
; COUNT-0: add_sat
; COUNT-0: narrow_
; RUN: call out.wasm [e.average(255, 255), e.sum(200, 100), e.narrow(70000)]
; OUT: 0,254,0

define zeroext i8 @average(i8 %x, i8 %y) {
  %a = insertelement <16 x i8> zeroinitializer, i8 %x, i32 9
  %b = insertelement <16 x i8> zeroinitializer, i8 %y, i32 9
  %l = zext <16 x i8> %a to <16 x i16>
  %r = zext <16 x i8> %b to <16 x i16>
  %s = add <16 x i16> %l, %r
  %up = add <16 x i16> %s, splat (i16 1)
  %half = lshr <16 x i16> %up, splat (i16 1)
  %t = trunc <16 x i16> %half to <16 x i8>
  %e = extractelement <16 x i8> %t, i32 9
  ret i8 %e
}

define zeroext i8 @sum(i8 %x, i8 %y) {
  %a = insertelement <16 x i8> zeroinitializer, i8 %x, i32 9
  %b = insertelement <16 x i8> zeroinitializer, i8 %y, i32 9
  %l = zext <16 x i8> %a to <16 x i16>
  %r = zext <16 x i8> %b to <16 x i16>
  %s = add <16 x i16> %l, %r
  %m = call <16 x i16> @llvm.umin(<16 x i16> %s, <16 x i16> splat (i16 255))
  %t = trunc <16 x i16> %m to <16 x i8>
  %e = extractelement <16 x i8> %t, i32 9
  ret i8 %e
}

define zeroext i8 @narrow(i32 %x) {
  %a = insertelement <16 x i32> zeroinitializer, i32 %x, i32 9
  %low = call <16 x i32> @llvm.smax(<16 x i32> %a, <16 x i32> zeroinitializer)
  %m = call <16 x i32> @llvm.smin(<16 x i32> %low, <16 x i32> splat (i32 255))
  %t = trunc <16 x i32> %m to <16 x i8>
  %e = extractelement <16 x i8> %t, i32 9
  ret i8 %e
}
