; The other rules that find an existing value.

@table = constant [9 x i8] c"\C8\C9\CA\CB\01\02\03\04\85"

; RULE: poison_operand
define i1 @f(i$N %x, $FLOAT %f) {
  %r = $(icmp eq i$N %x|fcmp olt $FLOAT %f), poison
  ret i1 %r
}

; RULE: poison_operand
define ptr @f(ptr %p) {
  %r = getelementptr i8, ptr %p, i$N poison
  ret ptr %r
}

; RULE: float_identity
; UNPROVED: 64: the circuit for `double` is too large
define $FLOAT @f($FLOAT %f) {
  %r = $(fadd $FLOAT %f, -0.0|fsub $FLOAT %f, 0.0)
  ret $FLOAT %r
}

; RULE: float_identity
; UNPROVED: 64: the circuit for `double` is too large
define $FLOAT @f($FLOAT %f) {
  %r = $(fmul|fdiv) $FLOAT %f, 1.0
  ret $FLOAT %r
}

; RULE: involution
define $FLOAT @f($FLOAT %f) {
  %a = fneg $(|ninf) $FLOAT %f
  %r = fneg $FLOAT %a
  ret $FLOAT %r
}

; RULE: involution
define i$TWICE @f(i$TWICE %v) {
  %a = call i$TWICE @llvm.bswap(i$TWICE %v)
  %r = call i$TWICE @llvm.bswap(i$TWICE %a)
  ret i$TWICE %r
}

; RULE: cast_round_trip
define i$N @f(i$N %x) {
  %a = $(zext|zext nneg|sext) i$N %x to i$TWICE
  %r = trunc $(|nsw) i$TWICE %a to i$N
  ret i$N %r
}

; RULE: cast_round_trip
define i$N @f(i$N %x) {
  %a = trunc nuw i$N %x to i$HALF
  %r = zext i$HALF %a to i$N
  ret i$N %r
}

; RULE: cast_round_trip
; UNPROVED: 64: the circuits for `double` and `fp128` are too large
define $FLOAT @f($FLOAT %f) {
  %a = fpext $FLOAT %f to fp128
  %r = fptrunc fp128 %a to $FLOAT
  ret $FLOAT %r
}

; RULE: freeze_of_defined
define i$N @f(i$N noundef %o) {
  %a = $(add|and|shl) i$N %o, 3
  %r = freeze i$N %a
  ret i$N %r
}

; RULE: zero_offset
define ptr @f(ptr %p) {
  %r = getelementptr $(|inbounds|nuw) i16, ptr %p, i$N 0
  ret ptr %r
}

; RULE: load_of_constant
define i$N @f() {
  %a = getelementptr i8, ptr @table, i$N $(0|1)
  %r = load i$N, ptr %a, align 1
  ret i$N %r
}

; RULE: transparent_intrinsic
define i$N @f(i$N %x) {
  %r = call i$N @llvm.$(expect|uadd.sat|sadd.sat|usub.sat|ssub.sat)(i$N %x, i$N 0)
  ret i$N %r
}

; RULE: transparent_intrinsic
define i$N @f(i$N %x, i$N %y) {
  %r = call i$N @llvm.$(fshl|fshr)(i$N %x, i$N %y, i$N 0)
  ret i$N %r
}

; RULE: decided_extremum
define i$N @f(i$N %x) {
  %a = call i$N @llvm.umin(i$N %x, i$N 5)
  %r = call i$N @llvm.$(umin|umax)(i$N %a, i$N 9)
  ret i$N %r
}

; RULE: phi_of_one_value
define i$N @f(i$N %x, i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi i$N [ %x, %entry ], [ $(%x|poison), %then ]
  ret i$N %r
}

; RULE: extract_inserted_value
define i$N @f(i$N %x, i1 %c, { i$N, i1 } %u) {
  %a = insertvalue { i$N, i1 } %u, i$N %x, 0
  %b = insertvalue { i$N, i1 } %a, i1 %c, 1
  %r = extractvalue { i$N, i1 } %b, 0
  ret i$N %r
}

; RULE: insert_unchanged_value
define { i$N, i1 } @f({ i$N, i1 } %u) {
  %a = extractvalue { i$N, i1 } %u, 0
  %r = insertvalue { i$N, i1 } %u, i$N $(%a|poison), 0
  ret { i$N, i1 } %r
}

; RULE: rebuilt_aggregate
define { i$N, i1 } @f({ i$N, i1 } %u) {
  %a = extractvalue { i$N, i1 } %u, 0
  %b = extractvalue { i$N, i1 } %u, 1
  %e = insertvalue { i$N, i1 } poison, i$N %a, 0
  %r = insertvalue { i$N, i1 } %e, i1 %b, 1
  ret { i$N, i1 } %r
}

; RULE: extract_inserted_lane
define i$N @f(i$N %x, <2 x i$N> %s) {
  %a = insertelement <2 x i$N> %s, i$N %x, i8 1
  %r = extractelement <2 x i$N> %a, i8 1
  ret i$N %r
}

; RULE: identity_shuffle
define <2 x i$N> @f(<2 x i$N> %s, <2 x i$N> %t) {
  %r = shufflevector <2 x i$N> %s, <2 x i$N> %t, <2 x i32> $(<i32 0, i32 1>|<i32 2, i32 3>|<i32 poison, i32 1>)
  ret <2 x i$N> %r
}
