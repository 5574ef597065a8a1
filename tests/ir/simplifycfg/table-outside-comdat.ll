; A later compiler may inline the function, and the linker then drop its group. So a table is in no comdat, and names
; nothing that is local to one.
; RUN: llathe opt -passes=simplifycfg<switch-to-lookup> %s
; CHECK: @switch.table.name =
; CHECK-NOT: comdat
; CHECK: define
; CHECK: @own(
; CHECK: switch i32
$name = comdat any
$own = comdat any

@x = global i8 0
@y = global i8 0
@z = global i8 0
@local = internal global i8 0, comdat($own)

define linkonce_odr ptr @name(i32 %k) comdat {
entry:
  switch i32 %k, label %done [ i32 0, label %a
                               i32 1, label %b
                               i32 2, label %c ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
done:
  %r = phi ptr [ null, %entry ], [ @x, %a ], [ @y, %b ], [ @z, %c ]
  ret ptr %r
}

define linkonce_odr ptr @own(i32 %k) comdat {
entry:
  switch i32 %k, label %done [ i32 0, label %a
                               i32 1, label %b
                               i32 2, label %c ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
done:
  %r = phi ptr [ null, %entry ], [ @x, %a ], [ @y, %b ], [ @local, %c ]
  ret ptr %r
}
