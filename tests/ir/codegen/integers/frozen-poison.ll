; A frozen poison value still fits its width.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.f(200) < 256, e.either(1, 6)]
; OUT: true,1

define i32 @f(i8 zeroext %x) {
  %sum = add nuw i8 %x, 100
  %frozen = freeze i8 %sum
  %r = zext i8 %frozen to i32
  ret i32 %r
}

define i32 @either(i1 zeroext %a, i8 zeroext %x) {
  %b = trunc nuw i8 %x to i1
  %any = select i1 %a, i1 true, i1 %b
  %r = zext i1 %any to i32
  ret i32 %r
}
