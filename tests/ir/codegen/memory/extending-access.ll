; Loads extend and stores truncate by themselves.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK: (func $f (;0;)
; CHECK-NEXT: (local i64)
; CHECK-NEXT: local.get
; CHECK-NEXT: local.get
; CHECK-NEXT: i64.load8_s
; CHECK-NEXT: local.tee
; CHECK-NEXT: local.get
; CHECK-NEXT: i64.mul
; CHECK-NEXT: i64.store16
; CHECK-NEXT: {{^ *\)$}}

define void @f(ptr %p) {
  %byte = load i8, ptr %p
  %wide = sext i8 %byte to i64
  %square = mul i64 %wide, %wide
  %half = trunc i64 %square to i16
  %field = getelementptr inbounds i8, ptr %p, i32 8
  store i16 %half, ptr %field
  ret void
}
