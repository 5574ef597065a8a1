; Where no passes run, an option that is about them is refused.
; RUN: llathe check %s --against %s --trace trace.json
; EXIT: 2
; CHECK: '--trace' cannot be used with '--against'
; RUN: llathe check %s --inline-threshold 5
; EXIT: 2
; CHECK: '--inline-threshold' needs a pipeline
; RUN: llathe check %s -O1 --trace trace.json
; RUN: cat trace.json
; CHECK: "ph"
define i32 @src(i32 %x) {
  ret i32 %x
}

define i32 @tgt(i32 %x) {
  ret i32 %x
}
