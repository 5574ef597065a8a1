; The bundle uses the result, though no instruction does.
; RUN: llathe opt -passes=deadargelim %s
; CHECK: define internal ptr @make(
define internal ptr @make(ptr %p) {
  ret ptr %p
}

define void @f(ptr %p) {
  %r = call ptr @make(ptr %p) [ "clang.arc.attachedcall"(ptr @objc_retainAutoreleasedReturnValue) ]
  ret void
}

declare ptr @objc_retainAutoreleasedReturnValue(ptr)
