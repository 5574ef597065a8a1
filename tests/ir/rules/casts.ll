; The rules that merge casts or narrow operations.

; RULE: cast_of_cast
define i$TWICE @f(i$HALF %m) {
  %a = $(zext|zext nneg|sext) i$HALF %m to i$N
  %r = sext i$N %a to i$TWICE
  ret i$TWICE %r
}

; RULE: cast_of_cast
define i$HALF @f(i$TWICE %v) {
  %a = trunc $(|nuw|nsw) i$TWICE %v to i$N
  %r = trunc $(nuw|nsw) i$N %a to i$HALF
  ret i$HALF %r
}

; RULE: cast_of_cast
define $FLOAT @f(i$HALF %m) {
  %a = zext i$HALF %m to i$N
  %r = $(uitofp nneg|sitofp) i$N %a to $FLOAT
  ret $FLOAT %r
}

; RULE: extend_truncated
define i$N @f(i$N %x) {
  %a = trunc i$N %x to i$HALF
  %r = zext i$HALF %a to i$N
  ret i$N %r
}

; RULE: extend_truncated
define i$TWICE @f(i$N %x) {
  %a = trunc nsw i$N %x to i$HALF
  %r = sext i$HALF %a to i$TWICE
  ret i$TWICE %r
}

; RULE: trunc_of_bool
define i1 @f(i$N %x) {
  %a = lshr i$N %x, $LAST
  %r = trunc $(|nsw) i$N %a to i1
  ret i1 %r
}

; RULE: narrow_expression
define i$HALF @f(i$HALF %m) {
  %a = $(zext|sext) i$HALF %m to i$N
  %b = $(add nsw|mul|shl) i$N %a, 3
  %r = trunc $(|nuw) i$N %b to i$HALF
  ret i$HALF %r
}

; RULE: logic_before_extension
define i$N @f(i$HALF %m, i$HALF %n) {
  %a = zext i$HALF %m to i$N
  %b = zext nneg i$HALF %n to i$N
  %r = $(and|or disjoint|xor) i$N %a, %b
  ret i$N %r
}

; RULE: logic_before_extension
define i$N @f(i$HALF %m, i$HALF %n) {
  %a = sext i$HALF %m to i$N
  %b = sext i$HALF %n to i$N
  %r = $(and|or disjoint|xor) i$N %a, %b
  ret i$N %r
}

; RULE: narrow_division
; UNPROVED: 32 64: a division by a variable is beyond the solver
define i$N @f(i$HALF %m, i$HALF %n) {
  %a = zext i$HALF %m to i$N
  %b = zext i$HALF %n to i$N
  %r = $(udiv|udiv exact|urem) i$N %a, %b
  ret i$N %r
}

; RULE: narrow_float
; The rule also narrows arithmetic, but only from `double`, where that is beyond the solver.
define i1 @f(float %F) {
  %a = fpext float %F to double
  %r = fcmp $(olt|ueq) double %a, 3.0
  ret i1 %r
}
