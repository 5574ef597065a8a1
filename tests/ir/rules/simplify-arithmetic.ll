; The rules that find an existing value for arithmetic.

; RULE: fold_constants
define i$N @f() {
  %r = $(add nuw|add nsw|sub|mul nsw|sdiv|urem|shl|ashr exact|xor) i$N $($MAX|-6), 3
  ret i$N %r
}

; RULE: fold_constants
define i$N @f() {
  %r = $(add|mul|and|or|xor|udiv|shl) i$N undef, 3
  ret i$N %r
}

; RULE: undefined_operand
define i$N @f(i$N %x) {
  %r = $(add|sub|mul|udiv|srem|shl|ashr|and|or|xor) i$N $(%x, poison|poison, %x)
  ret i$N %r
}

; RULE: undefined_operand
define i$N @f(i$N %x) {
  %r = $(add|sub|mul|and|or|xor) i$N %x, undef
  ret i$N %r
}

; RULE: identity
define i$N @f(i$N %x) {
  %r = $(add nsw|sub nuw|shl|lshr exact|ashr|or|xor) i$N %x, 0
  ret i$N %r
}

; RULE: identity
define i$N @f(i$N %x) {
  %r = $(mul|udiv|sdiv exact) i$N %x, 1
  ret i$N %r
}

; RULE: absorbing_constant
define i$N @f(i$N %x) {
  %r = $(mul i$N %x, 0|and i$N %x, 0|or i$N %x, -1|ashr i$N -1, %x)
  ret i$N %r
}

; RULE: same_operands
define i$N @f(i$N %x) {
  %r = $(sub|and|or|xor) i$N %x, %x
  ret i$N %r
}

; RULE: same_operands
; UNPROVED: 64: a division by a variable is beyond the solver
define i$N @f(i$N %x) {
  %r = $(udiv|sdiv|urem|srem) i$N %x, %x
  ret i$N %r
}

; RULE: impossible_operand
define i$N @f(i$N %x) {
  %r = $(udiv i$N %x, 0|srem i$N %x, 0|shl i$N %x, $N|ashr i$N %x, -1)
  ret i$N %r
}

; RULE: cancel_inverse
define i$N @f(i$N %x, i$N %y) {
  %a = add i$N $(%x, %y|%y, %x)
  %r = sub i$N %a, %y
  ret i$N %r
}

; RULE: cancel_inverse
define i$N @f(i$N %x, i$N %y) {
  %a = xor i$N %x, %y
  %r = xor i$N $(%a, %y|%y, %a)
  ret i$N %r
}

; RULE: absorb_operand
define i$N @f(i$N %x, i$N %y) {
  %a = $(and|or) i$N %x, %y
  %r = $(and|or) i$N $(%a, %x|%x, %a)
  ret i$N %r
}

; RULE: redundant_bits
define i$N @f(i$N %x) {
  %a = lshr i$N %x, $HALF
  %r = and i$N %a, $LOW
  ret i$N %r
}

; RULE: redundant_bits
define i$N @f(i$N %x) {
  %a = or i$N %x, 7
  %r = or i$N %a, 5
  ret i$N %r
}

; RULE: undo_scaling
define i$N @f(i$N %x, i$N %y) {
  %a = shl nuw i$N %x, %y
  %r = lshr i$N %a, %y
  ret i$N %r
}

; RULE: undo_scaling
define i$N @f(i$N %x, i$N %y) {
  %a = shl nsw i$N %x, %y
  %r = ashr i$N %a, %y
  ret i$N %r
}

; RULE: undo_scaling
define i$N @f(i$N %x, i$N %y) {
  %a = $(lshr|ashr) exact i$N %x, %y
  %r = shl i$N %a, %y
  ret i$N %r
}

; RULE: undo_scaling
; UNPROVED: 32 64: a division by a variable is beyond the solver
define i$N @f(i$N %x, i$N %y) {
  %a = mul nuw i$N %x, %y
  %r = udiv i$N %a, %y
  ret i$N %r
}

; RULE: small_dividend
define i$N @f(i$N %x) {
  %a = and i$N %x, 7
  %r = $(udiv|urem) i$N %a, 9
  ret i$N %r
}
