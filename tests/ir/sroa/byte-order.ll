; Overlapping accesses follow the byte order: 0x11220044, and then 0x11003344.
; RUN: llathe opt -passes=sroa,gvn %s
; COUNT-0: alloca
; CHECK: ret i32 287440964
; RERUN: "e" => "E"
; COUNT-0: alloca
; CHECK: ret i32 285225796

target datalayout = "e"

define i32 @f() {
  %x = alloca i32
  store i32 u0x11223344, ptr %x
  %second = getelementptr i8, ptr %x, i32 1
  store i8 0, ptr %second
  %r = load i32, ptr %x
  ret i32 %r
}
