; The product sinks to its use. The load cannot pass the store.
; RUN: llathe opt -passes=sink %s
; CHECK: load
; CHECK: needed:
; CHECK: mul

define i32 @f(ptr %p, i32 %x, i1 %c) {
  %square = mul i32 %x, %x
  %old = load i32, ptr %p
  store i32 0, ptr %p
  br i1 %c, label %needed, label %done
needed:
  %r = add i32 %square, %old
  ret i32 %r
done:
  ret i32 0
}
