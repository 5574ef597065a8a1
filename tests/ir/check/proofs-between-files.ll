; Between two files, a function is proved with all that it reaches.
; RUN: llathe check %s --against same.ll --min-proved=100
; CHECK: Proved 2.

; Here each new function calls the other for ever on one input, and is right if the other is.
; RUN: llathe check %s --against circular.ll
; EXIT: 3
; CHECK: never ends

; A constant that the linker may replace has no known value.
; RUN: llathe check %s --against weak.ll --min-proved=100
; EXIT: 1
; CHECK: Only tested 2

@key = constant i64 8106479329266892817

define i64 @f(i64 noundef %x) {
  ret i64 %x
}

define i64 @g(i64 noundef %x) {
  ret i64 %x
}

; FILE: same.ll
@key = constant i64 8106479329266892817

define internal i64 @unused() {
  ret i64 0
}

define i64 @f(i64 noundef %x) {
  %key = load i64, ptr @key
  %mixed = xor i64 %x, %key
  %r = xor i64 %mixed, 8106479329266892817
  ret i64 %r
}

define i64 @g(i64 noundef %x) {
  ret i64 %x
}

; FILE: circular.ll
@key = constant i64 8106479329266892817

define i64 @f(i64 noundef %x) {
  %scaled = mul i64 %x, 5
  %hit = icmp eq i64 %scaled, 8106479329266892817
  br i1 %hit, label %other, label %done
other:
  %r = call i64 @g(i64 %x)
  ret i64 %r
done:
  ret i64 %x
}

define i64 @g(i64 noundef %x) {
  %r = call i64 @f(i64 %x)
  ret i64 %r
}

; FILE: weak.ll
@key = weak constant i64 8106479329266892817

define i64 @f(i64 noundef %x) {
  ret i64 %x
}

define i64 @g(i64 noundef %x) {
  ret i64 %x
}
