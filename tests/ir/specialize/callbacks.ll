; A function that keeps calling its callback is copied for each, and the copy's recursion stays in the copy.
; RUN: llathe opt -passes=specialize %s
; CHECK-LABEL: define i32 @doubling(
; CHECK: call i32 @repeat.specialized(
; CHECK-LABEL: define internal i32 @repeat.specialized(
; CHECK: call i32 @twice(
; CHECK: call i32 @repeat.specialized(
; CHECK-LABEL: define internal i32 @repeat.specialized.
; CHECK: call i32 @next(
; RUN: llathe compile -g %s -o out.wasm --export=doubling --export=counting
; RUN: call out.wasm [e.doubling(3), e.counting(3)].join()
; OUT: 920,332
; RUN: wat out.wasm
; COUNT-0: call_indirect

; One call of the callback is not worth a copy.
; RUN: llathe opt -passes=specialize %s
; EDIT: call i32 @repeat(ptr %f, i32 %y, i2 %less) => add i32 %y, 0
; COUNT-0: specialized

; The linker may replace it.
; RUN: llathe opt -passes=specialize %s
; EDIT: define internal i32 @repeat => define weak i32 @repeat
; COUNT-0: specialized

define i32 @doubling(i2 %n) !dbg !4 {
  %r = call i32 @repeat(ptr @twice, i32 1, i2 %n), !dbg !6
  ret i32 %r
}

define i32 @counting(i2 %n) {
  %r = call i32 @repeat(ptr @next, i32 1, i2 %n)
  ret i32 %r
}

define internal i32 @repeat(ptr %f, i32 %p0, i2 %n) !dbg !3 {
  %is.done = icmp eq i2 %n, 0
  br i1 %is.done, label %done, label %more
done:
  ret i32 %p0
more:
  %p1 = xor i32 %p0, 1
  %p2 = add i32 %p1, 2
  %p3 = xor i32 %p2, 3
  %p4 = add i32 %p3, 4
  %p5 = xor i32 %p4, 5
  %p6 = add i32 %p5, 6
  %p7 = xor i32 %p6, 7
  %p8 = add i32 %p7, 8
  %p9 = xor i32 %p8, 9
  %p10 = add i32 %p9, 10
  %p11 = xor i32 %p10, 11
  %p12 = add i32 %p11, 12
  %p13 = xor i32 %p12, 13
  %p14 = add i32 %p13, 14
  %p15 = xor i32 %p14, 15
  %p16 = add i32 %p15, 16
  %p17 = xor i32 %p16, 17
  %p18 = add i32 %p17, 18
  %p19 = xor i32 %p18, 19
  %p20 = add i32 %p19, 20
  %p21 = xor i32 %p20, 21
  %p22 = add i32 %p21, 22
  %p23 = xor i32 %p22, 23
  %p24 = add i32 %p23, 24
  %y = call i32 %f(i32 %p24), !dbg !5
  %less = sub i2 %n, 1
  %r = call i32 @repeat(ptr %f, i32 %y, i2 %less), !dbg !5
  ret i32 %r
}

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @next(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "repeat.c", directory: "/")
!3 = distinct !DISubprogram(name: "repeat", file: !2, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "doubling", file: !2, line: 5, unit: !1, spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocation(line: 6, scope: !4)
