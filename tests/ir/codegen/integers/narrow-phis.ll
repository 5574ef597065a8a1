; Narrow phis keep their values.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [0, 3].map(e.f)
; OUT: -99844,-124884

define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i8 [-100, %entry], [%s2, %loop]
  %u = phi i8 [-100, %entry], [%u2, %loop]
  %i = phi i32 [0, %entry], [%next, %loop]
  %s2 = add i8 %s, 77
  %u2 = mul i8 %u, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  %a = sext i8 %s to i32
  %b = zext i8 %u to i32
  %scaled = mul i32 %a, 1000
  %r = add i32 %scaled, %b
  ret i32 %r
}
