; RUN: llathe compile -O0 %s -o out.wasm -print-stages=select
; A load absorbs its offset and its extension. The address that it looked through stays until `sink` drops it.
; CHECK: *** After select: @field ***
; CHECK: v2 = i32.add v0, v1
; CHECK-NEXT: v3 = i32.load8_s offset=8 align=1 v0
; CHECK-NEXT: return v3
; A narrow integer is extended only where its upper bits matter and are not known: `%b` is masked, and `%a` is not.
; CHECK: *** After select: @quotient ***
; CHECK: v2 = i32.const 255
; CHECK-NEXT: v3 = i32.and v1, v2
; CHECK-NEXT: v4 = i32.div_u v0, v3

define i32 @field(ptr %p) {
  %at = getelementptr inbounds i8, ptr %p, i32 8
  %byte = load i8, ptr %at
  %r = sext i8 %byte to i32
  ret i32 %r
}

define i8 @quotient(i8 zeroext %a, i8 %b) {
  %r = udiv i8 %a, %b
  ret i8 %r
}
