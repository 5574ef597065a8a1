; The rules that rewrite comparisons and conditions.

; RULE: strict_comparison
define i1 @f(i$N %x) {
  %r = icmp $(|samesign) $(ule|uge|sle|sge) i$N %x, $(5|-2)
  ret i1 %r
}

; RULE: compare_of_extensions
define i1 @f(i$HALF %m, i$HALF %n) {
  %a = zext i$HALF %m to i$N
  %b = zext i$HALF %n to i$N
  %r = icmp $(eq|ult|samesign sgt) i$N %a, $(%b|5)
  ret i1 %r
}

; RULE: compare_of_extensions
define i1 @f(i$HALF %m, i$HALF %n) {
  %a = sext i$HALF %m to i$N
  %b = sext i$HALF %n to i$N
  %r = icmp $(ne|ugt|slt) i$N %a, $(%b|-3)
  ret i1 %r
}

; RULE: compare_of_offset
define i1 @f(i$N %x) {
  %a = $(add i$N %x, 3|sub i$N 3, %x)
  %r = icmp $(eq|ne) i$N %a, 9
  ret i1 %r
}

; RULE: compare_of_offset
define i1 @f(i$N %x) {
  %a = add nuw nsw i$N %x, 3
  %r = icmp $(ult|sgt) i$N %a, 9
  ret i1 %r
}

; RULE: equality_of_invertible
define i1 @f(i$N %x, i$N %y) {
  %a = $(sub|xor|shl nuw|lshr exact) i$N %x, %y
  %r = icmp $(eq|ne) i$N %a, 0
  ret i1 %r
}

; RULE: equality_of_invertible
define i1 @f(i$N %x) {
  %a = $(mul i$N %x, 3|mul nuw i$N %x, 6)
  %r = icmp eq i$N %a, 0
  ret i1 %r
}

; RULE: compare_of_bits
define i1 @f(i$N %x) {
  %a = $(and i$N %x, $MIN|and i$N %x, -8|lshr i$N %x, 3)
  %r = icmp $(eq|ne) i$N %a, 0
  ret i1 %r
}

; RULE: compare_of_sign
define i1 @f(i$N %x, i$N %y) {
  %a = ashr $(|exact) i$N %x, %y
  %r = icmp $(slt i$N %a, 0|sgt i$N %a, -1)
  ret i1 %r
}

; RULE: compare_of_shared_term
define i1 @f(i$N %y, i$N %z, i$N noundef %o) {
  %a = add nuw nsw i$N %o, %y
  %b = add nuw nsw i$N %z, %o
  %r = icmp $(eq|sge) i$N %a, %b
  ret i1 %r
}

; RULE: compare_of_shared_term
define i1 @f(i$N %x, i$N %y) {
  %a = add nuw i$N %x, %y
  %r = icmp ugt i$N %a, %x
  ret i1 %r
}

; RULE: compare_of_three_way
define i1 @f(i$N %x, i$N %y) {
  %a = call i8 @llvm.$(scmp|ucmp)(i$N %x, i$N %y)
  %r = icmp $(eq|slt|sgt) i8 %a, 0
  ret i1 %r
}

; RULE: invert_condition
define i1 @f(i$N %x, i$N %y, $FLOAT %f, $FLOAT %g) {
  %a = $(icmp samesign ult i$N %x, %y|icmp sge i$N %x, %y|fcmp nnan olt $FLOAT %f, %g|fcmp une $FLOAT %f, %g)
  %r = xor i1 %a, true
  ret i1 %r
}

; RULE: merge_comparisons
define i1 @f(i$N %x, i$N %y) {
  %a = icmp $(ult|eq) i$N %x, %y
  %b = icmp ult i$N %y, %x
  %r = $(or i1 %a, %b|select i1 %a, i1 true, i1 %b)
  ret i1 %r
}

; RULE: merge_comparisons
define i1 @f(i$N %x) {
  %a = icmp $(ugt|sgt) i$N %x, 3
  %b = icmp ult i$N %x, 9
  %r = $(and i1 %a, %b|select i1 %a, i1 %b, i1 false)
  ret i1 %r
}

; RULE: merge_bit_tests
define i1 @f(i$N %x) {
  %e = and i$N %x, 5
  %l = and i$N %x, 24
  %a = icmp eq i$N %e, $(0|1)
  %b = icmp eq i$N %l, $(0|8)
  %r = and i1 %a, %b
  ret i1 %r
}

; RULE: dominating_condition
define i1 @f(i$N %x, i1 %c) {
entry:
  %a = icmp $(ult|eq) i$N %x, 5
  br i1 %a, label %then, label %end
then:
  %b = icmp $(ugt|slt) i$N %x, 9
  br label %end
end:
  %r = phi i1 [ %c, %entry ], [ %b, %then ]
  ret i1 %r
}
