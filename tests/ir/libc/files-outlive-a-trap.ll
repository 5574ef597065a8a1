; What a program has written before it traps is on the disk.
; RUN: llathe run --dir . %s
; EXIT: 134
; RUN: llathe run --interpret --dir . %s
; EXIT: 134
; RUN: cat log
; OUT: loglog
@log = constant [4 x i8] c"log\00"
@mode = constant [2 x i8] c"a\00"

define i32 @main() {
  %file = call ptr @fopen(ptr @log, ptr @mode)
  call i32 @fputs(ptr @log, ptr %file)
  call void @llvm.trap()
  unreachable
}

declare ptr @fopen(ptr, ptr)
declare i32 @fputs(ptr, ptr)
