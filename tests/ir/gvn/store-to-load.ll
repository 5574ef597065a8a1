; Each function stores 7, does something else, and loads again. The store is forwarded only if that cannot overwrite
; it.
; RUN: llathe opt -passes=gvn %s

@g = global i32 0
@h = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare void @reads(ptr) memory(read)

; CHECK-LABEL: @next_field(
; CHECK: ret i32 7
define i32 @next_field(ptr %p) {
  store i32 7, ptr %p
  %n = getelementptr i8, ptr %p, i32 4
  store i32 0, ptr %n
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @overlapping_field(
; CHECK: ret i32 %r
define i32 @overlapping_field(ptr %p) {
  store i32 7, ptr %p
  %n = getelementptr i8, ptr %p, i32 3
  store i32 0, ptr %n
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @unknown_index(
; CHECK: ret i32 %r
define i32 @unknown_index(ptr %p, i32 %x) {
  store i32 7, ptr %p
  %n = getelementptr i32, ptr %p, i32 %x
  store i32 0, ptr %n
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @noalias_argument(
; CHECK: ret i32 7
define i32 @noalias_argument(ptr noalias %own, ptr %p) {
  store i32 7, ptr %own
  store i32 0, ptr %p
  %r = load i32, ptr %own
  ret i32 %r
}

; CHECK-LABEL: @plain_argument(
; CHECK: ret i32 %r
define i32 @plain_argument(ptr %p, ptr %q) {
  store i32 7, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @global_and_global(
; CHECK: ret i32 7
define i32 @global_and_global() {
  store i32 7, ptr @g
  store i32 0, ptr @h
  %r = load i32, ptr @g
  ret i32 %r
}

; CHECK-LABEL: @global_and_argument(
; CHECK: ret i32 %r
define i32 @global_and_argument(ptr %p) {
  store i32 7, ptr @g
  store i32 0, ptr %p
  %r = load i32, ptr @g
  ret i32 %r
}

; CHECK-LABEL: @global_and_call(
; CHECK: ret i32 %r
define i32 @global_and_call() {
  store i32 7, ptr @g
  call void @unknown()
  %r = load i32, ptr @g
  ret i32 %r
}

; CHECK-LABEL: @alloca_and_call(
; CHECK: ret i32 7
define i32 @alloca_and_call() {
  %a = alloca i32
  store i32 7, ptr %a
  call void @unknown()
  %r = load i32, ptr %a
  ret i32 %r
}

; CHECK-LABEL: @alloca_passed(
; CHECK: ret i32 %r
define i32 @alloca_passed() {
  %a = alloca i32
  store i32 7, ptr %a
  call void @escape(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; CHECK-LABEL: @alloca_selected(
; CHECK: ret i32 %r
define i32 @alloca_selected(ptr %p, i1 %c) {
  %a = alloca i32
  store i32 7, ptr %a
  %s = select i1 %c, ptr %a, ptr %p
  store i32 0, ptr %s
  %r = load i32, ptr %a
  ret i32 %r
}

; CHECK-LABEL: @alloca_stored(
; CHECK: ret i32 %r
define i32 @alloca_stored(ptr %p, ptr %q) {
  %a = alloca i32
  store i32 7, ptr %a
  store ptr %a, ptr %p
  %l = load volatile ptr, ptr %q
  store i32 0, ptr %l
  %r = load i32, ptr %a
  ret i32 %r
}

; CHECK-LABEL: @call_that_reads(
; CHECK: ret i32 7
define i32 @call_that_reads(ptr %p) {
  store i32 7, ptr %p
  call void @reads(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @fence(
; CHECK: ret i32 %r
define i32 @fence(ptr %p) {
  store i32 7, ptr %p
  fence acquire
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @fill(
; CHECK: ret i32 %r
define i32 @fill(ptr %p, ptr %q, i32 %x) {
  store i32 7, ptr %p
  call void @llvm.memset(ptr %q, i8 0, i32 %x, i1 false)
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @int_and_float(
; CHECK: ret i32 7
define i32 @int_and_float(ptr %p, ptr %q) {
  store i32 7, ptr %p, !tbaa !11
  store float 0.0, ptr %q, !tbaa !12
  %r = load i32, ptr %p, !tbaa !11
  ret i32 %r
}

; CHECK-LABEL: @int_and_char(
; CHECK: ret i32 %r
define i32 @int_and_char(ptr %p, ptr %q) {
  store i32 7, ptr %p, !tbaa !11
  store i8 0, ptr %q, !tbaa !10
  %r = load i32, ptr %p, !tbaa !11
  ret i32 %r
}

; CHECK-LABEL: @field_and_field(
; CHECK: ret i32 7
define i32 @field_and_field(ptr %p, ptr %q) {
  store i32 7, ptr %p, !tbaa !13
  store i32 0, ptr %q, !tbaa !14
  %r = load i32, ptr %p, !tbaa !13
  ret i32 %r
}

; CHECK-LABEL: @field_and_int(
; CHECK: ret i32 %r
define i32 @field_and_int(ptr %p, ptr %q) {
  store i32 7, ptr %p, !tbaa !14
  store i32 0, ptr %q, !tbaa !11
  %r = load i32, ptr %p, !tbaa !14
  ret i32 %r
}

; CHECK-LABEL: @scopes(
; CHECK: ret i32 7
define i32 @scopes(ptr %p, ptr %q) {
  store i32 7, ptr %p, !alias.scope !22
  store i32 0, ptr %q, !noalias !22
  %r = load i32, ptr %p, !alias.scope !22
  ret i32 %r
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = !{!21}
