; Every level but O0 optimizes.
; RUN: llathe opt -passes=default<O0> %s
; CHECK: alloca
; RUN: llathe opt -passes=default<O1> %s
; CHECK: ret i32 42
; COUNT-0: @twice
; RUN: llathe opt -passes=default<O3> %s
; CHECK: ret i32 42
; COUNT-0: @twice
; RUN: llathe opt -passes=default<Os> %s
; CHECK: ret i32 42
; COUNT-0: @twice
; RUN: llathe opt -passes=default<Oz> %s
; CHECK: ret i32 42
; COUNT-0: @twice
; RUN: llathe opt -passes=default<O2> %s
; CHECK: ret i32 42
; COUNT-0: @twice

; `optnone` is honoured.
; RERUN: @f() => @f() noinline optnone
; CHECK-LABEL: @f(
; CHECK: call i32 @twice

; Adaptors may be left out.
; RUN: llathe opt -passes=module(function(sroa),cgscc(inline),function(instcombine<no-verify-fixpoint>),globaldce) %s
; OUT: define i32 @f() {
; OUT:   ret i32 42
; OUT: }
; RUN: llathe opt "-passes=sroa, inline, instcombine, globaldce" %s
; OUT: define i32 @f() {
; OUT:   ret i32 42
; OUT: }

define internal i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  %r = add i32 %v, %v
  ret i32 %r
}

define i32 @f() {
  %r = call i32 @twice(i32 21)
  ret i32 %r
}
