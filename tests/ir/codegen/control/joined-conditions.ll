; Joined conditions become branches that feed the same phis.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK-NOT: {{i32.(and|or)}}
; RUN: call out.wasm [e.f(1, 0, 0), e.f(0, 1, 1), e.f(5, 1, 0), e.f(5, 2, 1)]
; OUT: -1,-1,6,7

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %x = icmp eq i32 %a, 1
  %y = icmp eq i32 %b, 1
  %z = icmp eq i32 %c, 1
  %both = select i1 %y, i1 %z, i1 false
  %any = or i1 %x, %both
  br i1 %any, label %done, label %other
other:
  %sum = add i32 %a, %b
  br label %done
done:
  %r = phi i32 [-1, %entry], [%sum, %other]
  ret i32 %r
}
