; Narrow arguments and results are extended as declared.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { take: (...a) => ((globalThis.calls ??= []).push(`take(${a})`), a[0]) } => \
; RUN:   [e.f(0x1ff81), calls]
; OUT: -127,take(-127,129,1)

declare void @take(i8 signext, i8 zeroext, i1 zeroext)

define signext i16 @f(i32 %x) {
  %byte = trunc i32 %x to i8
  %bit = trunc i32 %x to i1
  call void @take(i8 %byte, i8 %byte, i1 %bit)
  %r = trunc i32 %x to i16
  ret i16 %r
}
