; Under this flag, another library may replace whatever is not bound to this one.
; RUN: llathe opt -passes=ipsccp,function-attrs,default<O2> %s
; CHECK: define i32 @use()
; CHECK-NEXT: call i32 @hook()
; CHECK-NEXT: load i32, ptr @limit
; CHECK: define {{.*}}i32 @use_bound()
; CHECK-NEXT: ret i32 5
target triple = "x86_64-unknown-linux-gnu"

@limit = constant i32 7

define i32 @hook() {
  ret i32 1
}

define dso_local i32 @bound() {
  ret i32 2
}

define hidden i32 @hidden() {
  ret i32 3
}

define i32 @use() {
  %a = call i32 @hook()
  %b = load i32, ptr @limit
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @use_bound() {
  %a = call i32 @bound()
  %b = call i32 @hidden()
  %sum = add i32 %a, %b
  ret i32 %sum
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
