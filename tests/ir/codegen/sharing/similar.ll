; Functions that are marked for size, and differ in a constant, share one body.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; COUNT-1: i64.const 81985529216486895
; RUN: call out.wasm [e.f(0n), e.g(0n), e.f(1n), e.g(1n)]
; OUT: 4,7,5,8

; Another callee would need an address.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: %other = call i64 @next => %other = call i64 @thrice
; RUN: wat out.wasm
; COUNT-0: call_indirect

; Without the mark each keeps its own.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: optsize => nounwind
; RUN: wat out.wasm
; COUNT-2: i64.const 81985529216486895

; So does one that ends in a tail call, which has to leave no frame behind.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: = call => = musttail call
; RUN: wat out.wasm
; COUNT-2: return_call

define i64 @next(i64 %x) {
  %r = add i64 %x, 1
  ret i64 %r
}

define i64 @thrice(i64 %x) {
  %r = mul i64 %x, 3
  ret i64 %r
}

define i64 @f(i64 %x) optsize {
  %a = xor i64 %x, 81985529216486895
  %b = xor i64 %a, 1311768467463790320
  %c = xor i64 %b, 2541551405711093505
  %d = xor i64 %c, 3771334343958396690
  %e = xor i64 %d, 5001117282205699875
  %f = xor i64 %e, 6230900220453003060
  %g = xor i64 %f, 7460683158700306245
  %h = xor i64 %g, 8111744713937599582
  %sum = add i64 %h, 3
  %r = call i64 @next(i64 %sum)
  ret i64 %r
}

define i64 @g(i64 %x) optsize {
  %a = xor i64 %x, 81985529216486895
  %b = xor i64 %a, 1311768467463790320
  %c = xor i64 %b, 2541551405711093505
  %d = xor i64 %c, 3771334343958396690
  %e = xor i64 %d, 5001117282205699875
  %f = xor i64 %e, 6230900220453003060
  %g = xor i64 %f, 7460683158700306245
  %h = xor i64 %g, 8111744713937599582
  %sum = add i64 %h, 6
  %other = call i64 @next(i64 %sum)
  ret i64 %other
}
