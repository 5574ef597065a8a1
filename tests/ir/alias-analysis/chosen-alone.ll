; Each function reloads past a write that one analysis alone can rule out, and then returns a constant of its own.
; RUN: llathe opt -passes=gvn -aa-pipeline= %s
; COUNT-4: ret i32 %r
; RUN: llathe opt -passes=gvn -aa-pipeline=default %s
; CHECK: ret i32 1
; CHECK: ret i32 2
; CHECK: ret i32 3
; CHECK: ret i32 %r
; RUN: llathe opt -passes=gvn -aa-pipeline=basic-aa %s
; CHECK: ret i32 1
; COUNT-3: ret i32 %r
; RUN: llathe opt -passes=gvn -aa-pipeline=tbaa %s
; CHECK: ret i32 2
; COUNT-3: ret i32 %r
; RUN: llathe opt -passes=gvn -aa-pipeline=scoped-noalias-aa %s
; CHECK: ret i32 3
; COUNT-3: ret i32 %r
; RUN: llathe opt -passes=gvn -aa-pipeline=globals-aa %s
; CHECK: ret i32 4
; COUNT-3: ret i32 %r

; The address of the global is taken.
; RERUN: @hidden = => @taken = global ptr @hidden  @hidden =
; COUNT-4: ret i32 %r

; An analysis that is named in the pipeline serves the passes after it, and not those before.
; RUN: llathe opt -passes=basic-aa,gvn -aa-pipeline= %s
; CHECK: ret i32 1
; COUNT-3: ret i32 %r
; RUN: llathe opt -passes=tbaa,gvn -aa-pipeline= %s
; CHECK: ret i32 2
; COUNT-3: ret i32 %r
; RUN: llathe opt -passes=scoped-noalias-aa,gvn -aa-pipeline= %s
; CHECK: ret i32 3
; COUNT-3: ret i32 %r
; RUN: llathe opt -passes=globals-aa,gvn -aa-pipeline= %s
; CHECK: ret i32 4
; COUNT-3: ret i32 %r
; RUN: llathe opt -passes=gvn,basic-aa,tbaa,scoped-noalias-aa,globals-aa -aa-pipeline= %s
; COUNT-4: ret i32 %r

@hidden = internal global i32 0

define void @quiet(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define i32 @basic(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @typed(ptr %p, ptr %q) {
  store i32 2, ptr %p, !tbaa !3
  store float 0.0, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}

define i32 @scoped(ptr %p, ptr %q) {
  store i32 3, ptr %p
  store i32 0, ptr %q, !noalias !7
  %r = load i32, ptr %p, !alias.scope !7
  ret i32 %r
}

define i32 @global(ptr %p) {
  store i32 4, ptr @hidden
  call void @quiet(ptr %p)
  %r = load i32, ptr @hidden
  ret i32 %r
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
