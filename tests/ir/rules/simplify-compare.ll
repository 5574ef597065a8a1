; The rules that decide a comparison or a condition.

; RULE: compare_with_itself
define i1 @f(i$N %x) {
  %r = icmp $(eq|ne|ult|sge) i$N %x, %x
  ret i1 %r
}

; RULE: compare_of_bool
define i1 @f(i1 %c) {
  %a = $(zext|sext) i1 %c to i$N
  %r = icmp ne i$N %a, 0
  ret i1 %r
}

; RULE: compare_by_range
define i1 @f(i$N %x) {
  %a = $(and i$N %x, 7|lshr i$N %x, $LAST|srem i$N %x, 8)
  %r = icmp $(slt|sgt|eq) i$N %a, 9
  ret i1 %r
}

; RULE: compare_with_zero
define i1 @f(i$N %x) {
  %a = $(shl nuw|shl nsw|lshr exact) i$N 12, %x
  %r = icmp $(eq|ne) i$N %a, 0
  ret i1 %r
}

; RULE: compare_with_bound
define i1 @f(i$N %x, i$N %y) {
  %a = $(or|add nuw) i$N %x, %y
  %r = icmp $(ult|uge) i$N %a, %x
  ret i1 %r
}

; RULE: compare_with_bound
define i1 @f(i$N %x, i$N %y) {
  %a = $(and|sub nuw|lshr) i$N %x, %y
  %r = icmp $(ugt|ule) i$N %a, %x
  ret i1 %r
}

; RULE: compare_with_bound
define i1 @f(i$N %x, i$N %y) {
  %a = call i$N @llvm.smin(i$N %x, i$N %y)
  %r = icmp sle i$N %a, %y
  ret i1 %r
}

; RULE: compare_of_addresses
define i1 @f(ptr %p) {
  %a = getelementptr inbounds i8, ptr %p, i$N 1
  %b = getelementptr inbounds i8, ptr %p, i$N $(2|-2)
  %r = icmp $(eq|ult|uge) ptr %a, %b
  ret i1 %r
}

; RULE: trivial_float_compare
define i1 @f($FLOAT %f) {
  %r = fcmp $(false|olt|ueq|ule|one|true) $FLOAT %f, %f
  ret i1 %r
}

; RULE: implied_logic
define i1 @f(i$N %x, i$N %y) {
  %a = icmp ult i$N %x, %y
  %b = icmp $(ne|ugt|ule) i$N %y, %x
  %r = $(and i1 %a, %b|select i1 %a, i1 %b, i1 false)
  ret i1 %r
}

; RULE: known_condition
define i$N @f(i$N %x, i$N %y) {
  %r = select i1 $(true|false|poison), i$N %x, i$N %y
  ret i$N %r
}

; RULE: known_condition
define i$N @f(i$N %x, i$N %y) {
  %r = select i1 undef, i$N %x, i$N $(%y|3)
  ret i$N %r
}

; RULE: equal_or_undefined_arms
define i$N @f(i$N %x, i1 %c) {
  %r = select i1 %c, i$N %x, i$N $(%x|poison)
  ret i$N %r
}

; RULE: equal_or_undefined_arms
define i$N @f(i$N noundef %o, i1 %c) {
  %r = select i1 %c, i$N %o, i$N undef
  ret i$N %r
}

; RULE: select_of_bools
define i1 @f(i1 %c) {
  %r = select i1 %c, $(i1 true, i1 false|i1 %c, i1 false|i1 true, i1 %c)
  ret i1 %r
}

; RULE: select_of_equals
define i$N @f(i$N %x, i$N %y) {
  %a = icmp $(eq|ne) i$N %x, %y
  %r = select i1 %a, $(i$N %x, i$N %y|i$N %y, i$N %x)
  ret i$N %r
}
