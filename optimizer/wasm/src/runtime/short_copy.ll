; An engine leaves Wasm for `memory.copy`, which takes longer than a short copy does. Each of those is two accesses that
; may overlap, and all is read before anything is written.
define void @$0(ptr %to, ptr %from, i32 %len) {
entry:
  %is.long = icmp ugt i32 %len, 32
  br i1 %is.long, label %long, label %short

long:
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %len, i1 false)
  ret void

short:
  %from.end = getelementptr i8, ptr %from, i32 %len
  %to.end = getelementptr i8, ptr %to, i32 %len
  %has.16 = icmp uge i32 %len, 16
  br i1 %has.16, label %by.16, label %below.16

by.16:
  %from.16 = getelementptr i8, ptr %from.end, i32 -16
  %to.16 = getelementptr i8, ptr %to.end, i32 -16
  %first.16 = load <2 x i64>, ptr %from, align 1
  %last.16 = load <2 x i64>, ptr %from.16, align 1
  store <2 x i64> %last.16, ptr %to.16, align 1
  store <2 x i64> %first.16, ptr %to, align 1
  ret void

below.16:
  %has.8 = icmp uge i32 %len, 8
  br i1 %has.8, label %by.8, label %below.8

by.8:
  %from.8 = getelementptr i8, ptr %from.end, i32 -8
  %to.8 = getelementptr i8, ptr %to.end, i32 -8
  %first.8 = load i64, ptr %from, align 1
  %last.8 = load i64, ptr %from.8, align 1
  store i64 %last.8, ptr %to.8, align 1
  store i64 %first.8, ptr %to, align 1
  ret void

below.8:
  %has.4 = icmp uge i32 %len, 4
  br i1 %has.4, label %by.4, label %below.4

by.4:
  %from.4 = getelementptr i8, ptr %from.end, i32 -4
  %to.4 = getelementptr i8, ptr %to.end, i32 -4
  %first.4 = load i32, ptr %from, align 1
  %last.4 = load i32, ptr %from.4, align 1
  store i32 %last.4, ptr %to.4, align 1
  store i32 %first.4, ptr %to, align 1
  ret void

below.4:
  %is.empty = icmp eq i32 %len, 0
  br i1 %is.empty, label %end, label %by.1

by.1:
  %half = lshr i32 %len, 1
  %from.half = getelementptr i8, ptr %from, i32 %half
  %to.half = getelementptr i8, ptr %to, i32 %half
  %from.1 = getelementptr i8, ptr %from.end, i32 -1
  %to.1 = getelementptr i8, ptr %to.end, i32 -1
  %first.1 = load i8, ptr %from
  %middle = load i8, ptr %from.half
  %last.1 = load i8, ptr %from.1
  store i8 %last.1, ptr %to.1
  store i8 %middle, ptr %to.half
  store i8 %first.1, ptr %to
  br label %end

end:
  ret void
}
