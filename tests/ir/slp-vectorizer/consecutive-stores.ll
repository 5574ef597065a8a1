; Like statements that end in consecutive stores become one.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=slp-vectorizer -pass-remarks=. %s
; CHECK: load <4 x i32>
; CHECK: mul nsw <4 x i32>
; CHECK: store <4 x i32>
; COUNT-1: mul
; CHECK: vectorized 4 stores

; Operands may come in either order, and only the flags that all lanes have stay.
; RERUN: mul nsw i32 %v2, %k => mul i32 %k, %v2
; CHECK: mul <4 x i32>
; COUNT-1: mul

; The loads would have to pass stores that may alias.
; RERUN: noalias =>
; COUNT-4: load i32

; The stores would have to pass a call that may exit, or a load of what they write.
; RERUN: ; between => call void @may_exit()
; COUNT-0: store <4 x i32>
; RERUN: ; between => %seen = load volatile i32, ptr %p
; COUNT-0: store <4 x i32>

; A store is volatile, or leaves a gap.
; RERUN: store i32 %w2 => store volatile i32 %w2
; COUNT-0: store <4 x i32>
; RERUN: ptr %p, i32 3 => ptr %p, i32 4
; COUNT-0: store <4 x i32>

; The lanes do different things.
; RERUN: mul nsw i32 %v2 => xor i32 %v2
; COUNT-0: {{mul.*}}<4 x i32>

; The target has no vectors, or no vector division.
; RERUN: +simd128 => -simd128
; COUNT-0: x i32>
; RERUN: mul nsw => sdiv
; COUNT-0: x i32>

target triple = "wasm32"
declare void @may_exit() memory(none)

define void @f(ptr noalias %p, ptr noalias %q, i32 %k) #0 {
  %v0 = load i32, ptr %q
  %w0 = mul nsw i32 %v0, %k
  store i32 %w0, ptr %p
  %q1 = getelementptr i32, ptr %q, i32 1
  %v1 = load i32, ptr %q1
  %w1 = mul nsw i32 %v1, %k
  %p1 = getelementptr i32, ptr %p, i32 1
  store i32 %w1, ptr %p1
  ; between
  %q2 = getelementptr i32, ptr %q, i32 2
  %v2 = load i32, ptr %q2
  %w2 = mul nsw i32 %v2, %k
  %p2 = getelementptr i32, ptr %p, i32 2
  store i32 %w2, ptr %p2
  %q3 = getelementptr i32, ptr %q, i32 3
  %v3 = load i32, ptr %q3
  %w3 = mul nsw i32 %v3, %k
  %p3 = getelementptr i32, ptr %p, i32 3
  store i32 %w3, ptr %p3
  ret void
}

attributes #0 = { "target-features"="+simd128" }
