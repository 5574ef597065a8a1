; A population count, and a test for any of some bits.
; RUN: llathe opt -passes=aggressive-instcombine %s
; CHECK: ctpop.i16(i16 %x)
; CHECK: and i8 %x, 40

; One mask is off by a bit.
; RERUN: 3855 => 3854
; COUNT-0: ctpop

define i16 @count(i16 %x) {
  %a = lshr i16 %x, 1
  %b = and i16 %a, 21845
  %pairs = sub i16 %x, %b
  %c = and i16 %pairs, 13107
  %d = lshr i16 %pairs, 2
  %e = and i16 %d, 13107
  %nibbles = add i16 %c, %e
  %f = lshr i16 %nibbles, 4
  %g = add i16 %f, %nibbles
  %bytes = and i16 %g, 3855
  %h = mul i16 %bytes, 257
  %r = lshr i16 %h, 8
  ret i16 %r
}

define i8 @any(i8 %x) {
  %a = lshr i8 %x, 3
  %b = lshr i8 %x, 5
  %c = or i8 %a, %b
  %r = and i8 %c, 1
  ret i8 %r
}
