; Equal constants merge, with the greater alignment.
; RUN: llathe opt -passes=constmerge %s
; COUNT-0: @a
; CHECK: align 16

; Their addresses matter, or they may change.
; RERUN: unnamed_addr =>
; CHECK: @a =
; CHECK: @b =
; RERUN: constant => global
; CHECK: @a =
; CHECK: @b =

@a = private unnamed_addr constant i32 1, align 16
@b = private unnamed_addr constant i32 1, align 4
@table = global [2 x ptr] [ptr @a, ptr getelementptr (i8, ptr @b, i32 1)]
