; `wx` leaves a file alone, two streams append to one file, and what is put back stays off the disk.
; RUN: llathe run --dir . %s
; OUT: null 1, errno 20, read h, wrote -1, ferror 1
; OUT: hello+one+two!
; RUN: llathe run --interpret --dir . %s
; OUT: null 1, errno 20, read h, wrote -1, ferror 1
; OUT: hello+one+two!
@path = constant [6 x i8] c"t.txt\00"
@w = constant [2 x i8] c"w\00"
@wx = constant [3 x i8] c"wx\00"
@a = constant [2 x i8] c"a\00"
@r = constant [2 x i8] c"r\00"
@update = constant [3 x i8] c"r+\00"
@hello = constant [6 x i8] c"hello\00"
@one = constant [5 x i8] c"+one\00"
@two = constant [5 x i8] c"+two\00"
@format = constant [52 x i8] c"null %d, errno %d, read %c, wrote %d, ferror %d\0A%s\0A\00"
@errno = external thread_local global i32

define i32 @main() {
  %line = alloca [32 x i8]
  %new = call ptr @fopen(ptr @path, ptr @w)
  call i32 @fputs(ptr @hello, ptr %new)
  call i32 @fclose(ptr %new)
  %taken = call ptr @fopen(ptr @path, ptr @wx)
  %is_null = icmp eq ptr %taken, null
  %null = zext i1 %is_null to i32
  %error = load i32, ptr @errno

  %reader = call ptr @fopen(ptr @path, ptr @r)
  %first = call ptr @fopen(ptr @path, ptr @a)
  %second = call ptr @fopen(ptr @path, ptr @a)
  call i32 @fputs(ptr @one, ptr %first)
  call i32 @fputs(ptr @two, ptr %second)
  call i32 @fclose(ptr %first)
  call i32 @fclose(ptr %second)

  %both = call ptr @fopen(ptr @path, ptr @update)
  call i32 @getc(ptr %both)
  call i32 @ungetc(i32 74, ptr %both)
  call void @rewind(ptr %both)
  %read = call i32 @getc(ptr %both)
  call i32 @fseek(ptr %both, i32 0, i32 2)
  call i32 @putc(i32 33, ptr %both)
  call i32 @fclose(ptr %both)

  call ptr @fgets(ptr %line, i32 32, ptr %reader)
  %wrote = call i32 @putc(i32 33, ptr %reader)
  %failed = call i32 @ferror(ptr %reader)
  call i32 (ptr, ...) @printf(ptr @format, i32 %null, i32 %error, i32 %read, i32 %wrote, i32 %failed, ptr %line)
  ret i32 0
}

declare ptr @fopen(ptr, ptr)
declare i32 @fclose(ptr)
declare i32 @fputs(ptr, ptr)
declare ptr @fgets(ptr, i32, ptr)
declare i32 @getc(ptr)
declare i32 @putc(i32, ptr)
declare i32 @ungetc(i32, ptr)
declare i32 @fseek(ptr, i32, i32)
declare void @rewind(ptr)
declare i32 @ferror(ptr)
declare i32 @printf(ptr, ...)
