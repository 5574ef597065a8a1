; Phis that exchange values read before they write.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [1, 2, 5].map(e.f)
; OUT: 1,12,41

define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [1, %entry], [%b, %loop]
  %b = phi i32 [2, %entry], [%a, %loop]
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %tens = mul i32 %i, 10
  %r = add i32 %tens, %a
  ret i32 %r
}
