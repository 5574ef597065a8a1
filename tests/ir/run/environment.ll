; `getenv` and the third argument of `main` see the variables of `--env`, and no others.
; RUN: llathe run %s --env B=old --env A=x=y --env B= --env LLATHE_IS_NOT_SET
; OUT: A=x=y
; OUT: B=
; OUT: x=y
; RUN: llathe run --interpret %s --env A=1
; OUT: A=1
; OUT: 1
; RUN: llathe run %s --env AA=1
; EXIT: 1
; OUT: AA=1
; RUN: llathe run %s --env PATH
; EXIT: 1
; CHECK: PATH={{.+}}
; RUN: llathe run %s --env =1
; EXIT: 2
; CHECK: the variable has no name
@name = constant [2 x i8] c"A\00"

declare i32 @puts(ptr)
declare ptr @getenv(ptr)

define i32 @main(i32 %argc, ptr %argv, ptr %envp) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %envp, %entry ], [ %next, %print ]
  %variable = load ptr, ptr %at
  %is_end = icmp eq ptr %variable, null
  br i1 %is_end, label %look_up, label %print
print:
  call i32 @puts(ptr %variable)
  %next = getelementptr ptr, ptr %at, i32 1
  br label %loop
look_up:
  %value = call ptr @getenv(ptr @name)
  %is_unset = icmp eq ptr %value, null
  br i1 %is_unset, label %unset, label %set
set:
  call i32 @puts(ptr %value)
  ret i32 0
unset:
  ret i32 1
}
