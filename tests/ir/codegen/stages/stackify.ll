; RUN: llathe compile -O0 %s -o out.wasm -print-stages=stackify
; An operand is computed right where it is first used. Only a value with several uses needs a local.
; CHECK: *** After stackify: @square ***
; CHECK: i32.add
; CHECK-NEXT: local.tee v2
; CHECK-NEXT: local.get v2
; CHECK-NEXT: i32.mul
; CHECK-NEXT: return
; The load cannot move past the store, so its result waits on the stack while that runs.
; CHECK: *** After stackify: @exchange ***
; CHECK: i32.load
; CHECK-NEXT: local.get v0
; CHECK-NEXT: local.get v1
; CHECK-NEXT: i32.store
; CHECK-NEXT: return

define i32 @square(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %r = mul i32 %sum, %sum
  ret i32 %r
}

define i32 @exchange(ptr %p, i32 %new) {
  %old = load i32, ptr %p
  store i32 %new, ptr %p
  ret i32 %old
}
