; Ranges decide comparisons, signedness and wrap flags.
; RUN: llathe opt -passes=correlated-propagation %s

; CHECK-LABEL: @under_a_branch(
; CHECK: udiv i32 %x, 3
; CHECK: sdiv i32 %x, 5
; COUNT-0: select
define i32 @under_a_branch(i32 %x) {
  %small = icmp ult i32 %x, 10
  br i1 %small, label %inside, label %outside
inside:
  %below = icmp slt i32 %x, 20
  %third = sdiv i32 %x, 3
  %r = select i1 %below, i32 %third, i32 -1
  ret i32 %r
outside:
  %fifth = sdiv i32 %x, 5
  ret i32 %fifth
}

; No flag is proved over `undef`.
; CHECK-LABEL: @undef_in_a_phi(
; CHECK: add i8 %x, 100
; CHECK: add nuw nsw i8 %y, 100
define i8 @undef_in_a_phi(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %x = phi i8 [1, %entry], [undef, %side]
  %y = phi i8 [1, %entry], [2, %side]
  %a = add i8 %x, 100
  %b = add i8 %y, 100
  %r = xor i8 %a, %b
  ret i8 %r
}
