; The rules that rewrite addresses and accesses.

; RULE: constant_offset
define ptr @f(ptr %p) {
  %a = getelementptr $(|inbounds|nuw) i16, ptr %p, i$N 3
  %r = getelementptr $(inbounds|nuw) i8, ptr %a, i$N $(4|-2)
  ret ptr %r
}

; RULE: offset_last
define ptr @f(i$N %x, ptr %p) {
  %a = getelementptr inbounds i8, ptr %p, i$N 8
  %b = and i$N %x, 15
  %r = getelementptr inbounds $(|nuw) i16, ptr %a, i$N %b
  ret ptr %r
}

; RULE: index_of_exact_quotient
define ptr @f(i$N %x, ptr %p) {
  %a = $(lshr|ashr) exact i$N %x, 1
  %r = getelementptr $(|inbounds|nuw) i16, ptr %p, i$N %a
  ret ptr %r
}

; RULE: pointer_difference
define i$N @f(i$N %x, ptr %p) {
  %a = getelementptr $(|inbounds) $(i8|[3 x i8]), ptr %p, i$N %x
  %e = ptrtoint ptr %a to i$N
  %l = ptrtoint ptr %p to i$N
  %r = sub i$N $(%e, %l|%l, %e)
  ret i$N %r
}

; RULE: compare_of_pointer_casts
define i1 @f(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i$N
  %b = ptrtoint ptr %q to i$N
  %r = icmp $(eq|ult|sgt) i$N %a, %b
  ret i1 %r
}

; RULE: compare_of_offsets
define i1 @f(i$N %x, i$N %y, ptr %p) {
  %a = getelementptr inbounds i16, ptr %p, i$N %x
  %b = getelementptr inbounds i16, ptr %p, i$N %y
  %r = icmp eq ptr %a, %b
  ret i1 %r
}

; RULE: compare_of_offsets
; UNPROVED: 32 64: the solver cannot order wide sums
define i1 @f(i$N %x, i$N %y, ptr noundef %P) {
  %a = getelementptr inbounds i16, ptr %P, i$N %x
  %b = getelementptr inbounds i16, ptr %P, i$N %y
  %r = icmp ult ptr %a, %b
  ret i1 %r
}

; RULE: offset_against_null
define i1 @f(i$N %x, ptr %p) {
  %a = getelementptr inbounds i8, ptr %p, i$N %x
  %r = icmp $(eq|ne) ptr %a, null
  ret i1 %r
}

; RULE: load_of_select
define i$N @f(i$N %x, i$N %y, i1 noundef %C) {
  %a = alloca i$N
  %b = alloca i$N
  store i$N %x, ptr %a
  store i$N %y, ptr %b
  %e = select i1 %C, ptr %a, ptr %b
  %r = load i$N, ptr %e
  ret i$N %r
}

; RULE: load_as_cast_type
define float @f(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i8 1, ptr %q
  %r = bitcast i32 %a to float
  ret float %r
}

; RULE: store_of_cast
define void @f(ptr %p, float %F) {
  %a = bitcast float %F to i32
  store i32 %a, ptr %p
  ret void
}

; RULE: useless_store
define void @f(ptr %p) {
  store i$N poison, ptr %p
  ret void
}

; RULE: useless_store
define void @f(i$N noundef %o, ptr %p) {
  store i$N %o, ptr %p
  %a = load i$N, ptr %p
  store i$N %a, ptr %p
  ret void
}

; RULE: empty_bulk_operation
define void @f(ptr %p, ptr %q) {
  call void @llvm.memmove(ptr %p, $(ptr %p, i$N 3|ptr %q, i$N 0), i1 false)
  ret void
}

; RULE: empty_bulk_operation
define void @f(i$N %x, ptr %p) {
  call void @llvm.memset(ptr %p, i8 poison, i$N %x, i1 false)
  ret void
}

; RULE: small_bulk_operation
define void @f(ptr %p, ptr %q) {
  call void @llvm.$(memcpy|memmove)(ptr %p, ptr %q, i$N 1, i1 false)
  ret void
}

; RULE: small_bulk_operation
define void @f(ptr %p) {
  call void @llvm.memset(ptr %p, i8 7, i$N $(1|4), i1 false)
  ret void
}
