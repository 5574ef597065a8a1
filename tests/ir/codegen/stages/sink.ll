; Selection leaves each instruction in the block that it came from.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=select,sink
; CHECK: *** After select: @f ***
; CHECK: v2 = i32.sub v0, v1
; CHECK-NEXT: v3 = i32.mul v0, v1
; CHECK: br_if
; Then a short constant is written out at each use, the dead difference goes, and the product sinks to its one user.
; CHECK: *** After sink: @f ***
; CHECK-NEXT: rematerialized:
; CHECK-NEXT: v4 = i32.const 10
; CHECK-NOT: {{i32.sub|i32.mul}}
; CHECK: b1:
; CHECK-NEXT: v3 = i32.mul v0, v1
; CHECK-NEXT: return v3

define i32 @f(i32 %x, i32 %y) {
entry:
  %unused = sub i32 %x, %y
  %product = mul i32 %x, %y
  %is.small = icmp ult i32 %x, 10
  br i1 %is.small, label %small, label %large
small:
  ret i32 %product
large:
  ret i32 10
}
