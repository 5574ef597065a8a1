; A true bit extends to all ones.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [3, 2].map((x) => [e.returned, e.widened, e.converted, e.negative].map((f) => f(x))).join(" ")
; OUT: -1,-1,-1,1 0,0,0,0

define signext i1 @returned(i32 %x) {
  %bit = trunc i32 %x to i1
  ret i1 %bit
}

define i64 @widened(i32 %x) {
  %bit = trunc i32 %x to i1
  %r = sext i1 %bit to i64
  ret i64 %r
}

define float @converted(i32 %x) {
  %bit = trunc i32 %x to i1
  %r = sitofp i1 %bit to float
  ret float %r
}

define zeroext i1 @negative(i32 %x) {
  %bit = trunc i32 %x to i1
  %r = icmp slt i1 %bit, false
  ret i1 %r
}
