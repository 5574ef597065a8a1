; A switch that picks constants becomes a formula, a shift of a bitmap, or a table, but only when that is asked for.
; RUN: llathe opt -passes=simplifycfg %s
; COUNT-4: switch i32
; RUN: llathe opt -passes=simplifycfg<switch-to-lookup> %s
; CHECK-LABEL: @linear(
; COUNT-0: switch i32
; CHECK: mul
; CHECK-LABEL: @bitmap(
; COUNT-0: switch i32
; CHECK: lshr
; CHECK-LABEL: @table(
; COUNT-0: switch i32
; CHECK: load
; CHECK-LABEL: @hole_with_unknown_default(
; CHECK: switch i32

; Each gives what its switch did, for its cases, its hole, and the numbers on either side.
; RUN: llathe compile -passes=simplifycfg<switch-to-lookup> %s -o out.wasm
; RUN: call out.wasm [e.linear, e.bitmap, e.table].map((f) => [9, 10, 11, 12, 13, 14].map((x) => f(x))).join(' ')
; OUT: 7,9,6,3,0,7 7,1,5,7,0,7 7,-1,7,1048576,4,7

define i32 @linear(i32 %x) {
entry:
  switch i32 %x, label %join [i32 10, label %c10 i32 11, label %c11 i32 12, label %c12 i32 13, label %c13]
c10:
  br label %join
c11:
  br label %join
c12:
  br label %join
c13:
  br label %join
join:
  %r = phi i32 [7, %entry], [9, %c10], [6, %c11], [3, %c12], [0, %c13]
  ret i32 %r
}

define i32 @bitmap(i32 %x) {
entry:
  switch i32 %x, label %join [i32 10, label %c10 i32 11, label %c11 i32 13, label %c13]
c10:
  br label %join
c11:
  br label %join
c13:
  br label %join
join:
  %r = phi i32 [7, %entry], [1, %c10], [5, %c11], [0, %c13]
  ret i32 %r
}

define i32 @table(i32 %x) {
entry:
  switch i32 %x, label %join [i32 10, label %c10 i32 12, label %c12 i32 13, label %c13]
c10:
  br label %join
c12:
  br label %join
c13:
  br label %join
join:
  %r = phi i32 [7, %entry], [-1, %c10], [1048576, %c12], [4, %c13]
  ret i32 %r
}

define i32 @hole_with_unknown_default(i32 %x) {
entry:
  switch i32 %x, label %join [i32 10, label %c10 i32 11, label %c11 i32 13, label %c13]
c10:
  br label %join
c11:
  br label %join
c13:
  br label %join
join:
  %r = phi i32 [%x, %entry], [1, %c10], [5, %c11], [0, %c13]
  ret i32 %r
}
