; The mean of two numbers, rounded down, with a wider sum that cannot overflow.
define i32 @src(i32 noundef %a, i32 noundef %b) {
  %wide.a = zext i32 %a to i64
  %wide.b = zext i32 %b to i64
  %sum = add i64 %wide.a, %wide.b
  %half = udiv i64 %sum, 2
  %mean = trunc i64 %half to i32
  ret i32 %mean
}

; The bits that both have, and half of those that only one has.
define i32 @tgt(i32 noundef %a, i32 noundef %b) {
  %both = and i32 %a, %b
  %one = xor i32 %a, %b
  %half = lshr i32 %one, 1
  %mean = add nuw i32 %both, %half
  ret i32 %mean
}
