; The rules that rewrite arithmetic.

; RULE: constant_to_the_right
define i1 @f(i$N %x) {
  %r = icmp $(eq|ult|samesign sgt) i$N 5, %x
  ret i1 %r
}

; RULE: constant_to_the_right
define i$N @f(i$N %x) {
  %r = call i$N @llvm.smin(i$N 5, i$N %x)
  ret i$N %r
}

; RULE: arithmetic_on_bools
define i1 @f(i1 %c, i1 %d) {
  %r = $(add|sub|mul) $(|nuw|nsw) i1 %c, %d
  ret i1 %r
}

; RULE: reassociate_constants
define i$N @f(i$N %x) {
  %a = $(add|add nuw nsw|or disjoint) i$N %x, $(3|$MAX)
  %r = add $(|nuw|nsw) i$N %a, 5
  ret i$N %r
}

; RULE: reassociate_constants
define i$N @f(i$N %x) {
  %a = mul $(|nuw nsw) i$N %x, 3
  %r = mul $(nuw|nsw) i$N %a, 5
  ret i$N %r
}

; RULE: reassociate_constants
define i$N @f(i$N %x) {
  %a = xor i$N %x, 6
  %r = xor i$N %a, $MAX
  ret i$N %r
}

; RULE: sub_of_constant
define i$N @f(i$N %x) {
  %r = sub $(|nuw|nsw) i$N %x, $(3|$MIN)
  ret i$N %r
}

; RULE: combine_affine
define i$N @f(i$N %x) {
  %a = $(sub nuw i$N 9, %x|xor i$N %x, -1)
  %r = $(add nuw i$N %a, 3|sub nsw i$N 3, %a)
  ret i$N %r
}

; RULE: add_of_negation
define i$N @f(i$N %x, i$N %y) {
  %a = sub $(|nsw) i$N 0, %y
  %r = $(add|sub) $(|nsw) i$N %x, %a
  ret i$N %r
}

; RULE: sub_of_shared_term
define i$N @f(i$N %x, i$N %y, i$N %z) {
  %a = add i$N $(%x, %y|%y, %x)
  %b = add i$N %z, %x
  %r = sub i$N %a, %b
  ret i$N %r
}

; RULE: collect_multiples
define i$N @f(i$N %x) {
  %a = $(mul nsw|shl) i$N %x, 3
  %b = mul i$N %x, 6
  %r = $(add|sub) i$N %a, %b
  ret i$N %r
}

; RULE: gather_constants
define i$N @f(i$N %x, i$N %y) {
  %a = add nsw i$N %x, 3
  %b = add i$N %y, 9
  %r = $(add|sub) i$N %a, %b
  ret i$N %r
}

; RULE: sub_of_rounded
define i$N @f(i$N %x) {
  %a = and i$N %x, -8
  %r = sub $(|nuw) i$N %x, %a
  ret i$N %r
}

; RULE: sub_of_rounded
; UNPROVED: 32 64: the solver cannot relate a wide quotient to a product
define i$N @f(i$N noundef %o) {
  %a = $(udiv|sdiv) i$N %o, 5
  %b = mul i$N %a, 5
  %r = sub i$N %o, %b
  ret i$N %r
}

; RULE: scale_of_scaled
define i$N @f(i$N %x) {
  %a = mul $(|nuw nsw) i$N %x, 3
  %r = shl $(|nuw|nsw) i$N %a, 2
  ret i$N %r
}

; RULE: by_minus_one
define i$N @f(i$N %x) {
  %r = $(mul|mul nuw|mul nsw|sdiv) i$N %x, -1
  ret i$N %r
}

; RULE: mul_by_power_of_two
define i$N @f(i$N %x) {
  %r = mul $(|nuw|nsw) i$N %x, $(4|$MIN)
  ret i$N %r
}

; RULE: divide_multiple
define i$N @f(i$N %x) {
  %a = $(mul nuw i$N %x, 12|shl nuw i$N %x, 3)
  %r = udiv i$N %a, 4
  ret i$N %r
}

; RULE: divide_multiple
define i$N @f(i$N %x) {
  %a = mul nsw i$N %x, 12
  %r = sdiv i$N %a, 4
  ret i$N %r
}

; RULE: divide_by_power_of_two
define i$N @f(i$N %x) {
  %r = $(udiv|udiv exact|sdiv exact|urem) i$N %x, 8
  ret i$N %r
}

; RULE: divide_by_power_of_two
; UNPROVED: 32 64: a division by a variable is beyond the solver
define i$N @f(i$N %x, i$N %y) {
  %a = shl i$N 1, %y
  %r = $(udiv|urem) i$N %x, %a
  ret i$N %r
}

; RULE: drop_signedness
define i$N @f(i$N %x, i$N %y) {
  %a = and i$N %x, $MAX
  %b = and i$N %y, $MAX
  %r = $(sdiv|srem) i$N %a, %b
  ret i$N %r
}

; RULE: drop_signedness
define i$N @f(i$N %x, i$N %y) {
  %a = and i$N %x, $MAX
  %r = ashr $(|exact) i$N %a, %y
  ret i$N %r
}

; RULE: float_negation
define $FLOAT @f($FLOAT %f, $FLOAT %g) {
  %a = fneg $FLOAT %g
  %r = $(fadd|fsub) $(|ninf) $FLOAT %f, %a
  ret $FLOAT %r
}

; RULE: divide_by_reciprocal
; UNPROVED: 32 64: the circuit of a wide `fdiv` is too large
define $FLOAT @f($FLOAT %f) {
  %r = fdiv $FLOAT %f, $(4.0|-0.5)
  ret $FLOAT %r
}
