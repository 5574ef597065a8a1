; The variables of a section lie between its two symbols, interpreted as well as compiled.
; RUN: llathe run --interpret %s --invoke digits
; OUT: 174
; RUN: llathe run %s --invoke digits
; OUT: 174
; RUN: llathe run --interpret %s --invoke has_none
; OUT: 0
; RUN: llathe run --interpret %s --invoke past_the_end
; EXIT: 134
; CHECK: at offset 12 of @__start_list, which has 12 bytes
@one = global i32 1, section "list"
@apart = global i32 9
@two = global i8 2, section "list", align 4
@four = global i32 4, section "list"
@__start_list = external global i8
@__stop_list = external global i8
@__start_none = extern_weak global i8

define i32 @digits() {
entry:
  store i8 7, ptr @two
  br label %next
next:
  %at = phi ptr [ @__start_list, %entry ], [ %after, %next ]
  %number = phi i32 [ 0, %entry ], [ %longer, %next ]
  %byte = load i8, ptr %at
  %digit = zext i8 %byte to i32
  %shifted = mul i32 %number, 10
  %longer = add i32 %shifted, %digit
  %after = getelementptr i32, ptr %at, i32 1
  %more = icmp ult ptr %after, @__stop_list
  br i1 %more, label %next, label %end
end:
  ret i32 %longer
}

define i32 @has_none() {
  ret i32 ptrtoint (ptr @__start_none to i32)
}

define i8 @past_the_end() {
  %byte = load i8, ptr @__stop_list
  ret i8 %byte
}
