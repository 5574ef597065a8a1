; Lime1 lacks `bulk-memory` and `reference-types`, and a function that states nothing does not add them.
; RUN: llathe compile -c %s -o out.o
; RUN: wasm-ld --no-entry out.o -o out.wasm \
; RUN:   --features=mutable-globals,multivalue,sign-ext,nontrapping-fptoint,bulk-memory-opt,extended-const,call-indirect-overlong
; RUN: llathe compile cpu.ll -o out.wasm
; EXIT: 1
; CHECK: the `target-cpu` `lime9` is unknown
; RUN: llathe compile feature.ll -o out.wasm
; EXIT: 1
; CHECK: `+sse2` in `target-features` is no feature
define void @f() "target-cpu"="lime1" {
  ret void
}

define void @g() {
  ret void
}
; FILE: cpu.ll
define void @f() "target-cpu"="lime9" {
  ret void
}
; FILE: feature.ll
define void @f() "target-features"="+fp16,+sse2" {
  ret void
}
