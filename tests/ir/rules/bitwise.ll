; The rules that rewrite logic and shifts.

; RULE: de_morgan
define i$N @f(i$N %x, i$N %y) {
  %a = xor i$N %x, -1
  %b = xor i$N %y, -1
  %r = $(and|or|or disjoint) i$N %a, %b
  ret i$N %r
}

; RULE: factor_mask
define i$N @f(i$N %x, i$N %y, i$N %z) {
  %a = and i$N %x, %y
  %b = and i$N %x, %z
  %r = $(or|or disjoint|xor) i$N %a, %b
  ret i$N %r
}

; RULE: rotate
define i$N @f(i$N %x) {
  %a = shl i$N %x, 1
  %b = lshr i$N %x, $LAST
  %r = $(or|add|xor) i$N %a, %b
  ret i$N %r
}

; RULE: rotate
define i$N @f(i$N %x, i$N noundef %o) {
  %e = sub i$N $N, %o
  %a = shl i$N %x, %o
  %b = lshr i$N %x, %e
  %r = or i$N %a, %b
  ret i$N %r
}

; RULE: rotate
define i$N @f(i$N noundef %o, i$N noundef %O) {
  %e = sub i$N 0, %o
  %l = and i$N %e, $LAST
  %k = and i$N %o, $LAST
  %a = lshr i$N %O, %k
  %b = shl i$N %O, %l
  %r = or i$N %a, %b
  ret i$N %r
}

; RULE: rejoin_halves
define i$N @f(i$N %x) {
  %a = lshr i$N %x, $HALF
  %e = and i$N %a, 5
  %b = shl i$N %e, $HALF
  %l = and i$N %x, $LOW
  %r = or disjoint i$N %b, %l
  ret i$N %r
}

; RULE: byte_swap
define i32 @f(i32 %w) {
  %a = shl i32 %w, 24
  %b = shl i32 %w, 8
  %e = and i32 %b, 16711680
  %l = lshr i32 %w, 8
  %k = and i32 %l, 65280
  %h = lshr i32 %w, 24
  %i = or i32 %a, %e
  %j = or i32 %i, %k
  %r = or i32 %j, %h
  ret i32 %r
}

; RULE: shift_of_shift
define i$N @f(i$N %x) {
  %a = shl $(|nuw nsw) i$N %x, 2
  %r = shl $(|nuw|nsw) i$N %a, 3
  ret i$N %r
}

; RULE: shift_of_shift
define i$N @f(i$N %x) {
  %a = ashr $(|exact) i$N %x, $(2|$LAST)
  %r = ashr $(|exact) i$N %a, 3
  ret i$N %r
}

; RULE: shift_back
define i$N @f(i$N %x) {
  %a = $(lshr|ashr) exact i$N %x, 3
  %r = shl i$N %a, $(1|4)
  ret i$N %r
}

; RULE: shift_back
define i$N @f(i$N %x) {
  %a = $(lshr|ashr) i$N %x, 3
  %r = shl $(|nsw) i$N %a, 3
  ret i$N %r
}

; RULE: shift_back
define i$N @f(i$N %x) {
  %a = shl nuw nsw i$N %x, 3
  %r = $(lshr|ashr) i$N %a, $(1|4)
  ret i$N %r
}

; RULE: shift_of_sign
define i$N @f(i$N %x, i$N %y) {
  %a = ashr $(|exact) i$N %x, %y
  %r = lshr $(|exact) i$N %a, $LAST
  ret i$N %r
}

; RULE: undemanded_bits
define i$N @f(i$N %x, i$N %y) {
  %a = $(or|xor|add nsw) i$N %x, $MIN
  %b = $(add nuw|sub nsw|xor) i$N %a, %y
  %r = and i$N %b, 6
  ret i$N %r
}

; RULE: undemanded_bits
define i$N @f(i$N %x) {
  %a = and i$N %x, -4
  %r = $(lshr|ashr exact) i$N %a, 3
  ret i$N %r
}
