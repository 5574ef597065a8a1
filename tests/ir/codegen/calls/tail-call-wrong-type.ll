; A direct call through another signature validates, as a tail call too.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.f(12345), e.g()].map(String)
; OUT: 12345,undefined
; RUN: llathe compile -O0 --multivalue-abi %s -o out.wasm
; RUN: call out.wasm [e.f(12345), e.g()].map(String)
; OUT: 12345,undefined

define internal float @other(i32 %bits, i64 %unused) {
  %r = bitcast i32 %bits to float
  ret float %r
}

define internal { i32, i32 } @pair() {
  ret { i32, i32 } { i32 1, i32 2 }
}

define i32 @f(i32 %x) "target-features"="+tail-call" {
  %r = musttail call i32 @other(i32 %x)
  ret i32 %r
}

define void @g() {
  call void @pair()
  call { i64, i64 } @other()
  ret void
}
