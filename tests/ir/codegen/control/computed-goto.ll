; An `indirectbr` reaches labels that are kept in data.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [0b10, 0b10_01_00_00_01].map(e.f)
; OUT: 1,9

@labels = constant [3 x ptr] [ptr blockaddress(@f, %double), ptr blockaddress(@f, %next), ptr blockaddress(@f, %stop)]

define i32 @f(i32 %program) {
entry:
  br label %dispatch
dispatch:
  %code = phi i32 [%program, %entry], [%rest, %double], [%rest, %next]
  %x = phi i32 [1, %entry], [%doubled, %double], [%more, %next]
  %op = and i32 %code, 3
  %rest = lshr i32 %code, 2
  %slot = getelementptr ptr, ptr @labels, i32 %op
  %label = load ptr, ptr %slot
  indirectbr ptr %label, [label %double, label %next, label %stop]
double:
  %doubled = shl i32 %x, 1
  br label %dispatch
next:
  %more = add i32 %x, 1
  br label %dispatch
stop:
  ret i32 %x
}
