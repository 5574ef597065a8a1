; `argpromotion` does not give a function more parameters than engines accept.
; RUN: llathe opt -passes=argpromotion %s
; CHECK: define internal void @copy(ptr
; RUN: llathe compile -O3 %s -o out.wasm
target triple = "wasm32-unknown-unknown"

@target = global <1024 x i32> zeroinitializer

define internal void @copy(ptr noalias %from) noinline {
  %lanes = load <1024 x i32>, ptr %from
  store <1024 x i32> %lanes, ptr @target
  ret void
}

define void @f(ptr %from) {
  call void @copy(ptr %from)
  ret void
}
