; The rules that rewrite aggregates and vectors.

; RULE: skip_insertion
define i1 @f(i$N %x, { i$N, i1 } %u) {
  %a = insertvalue { i$N, i1 } %u, i$N %x, 0
  %r = extractvalue { i$N, i1 } %a, 1
  ret i1 %r
}

; RULE: extract_from_shuffle
define i$N @f(<2 x i$N> %s, <2 x i$N> %t) {
  %a = shufflevector <2 x i$N> %s, <2 x i$N> %t, <2 x i32> <i32 $(1|2|3), i32 0>
  %r = extractelement <2 x i$N> %a, i8 0
  ret i$N %r
}

; RULE: insertions_to_shuffle
define <2 x i$N> @f(i$N %x) {
  %a = insertelement <2 x i$N> poison, i$N %x, i8 0
  %r = insertelement <2 x i$N> %a, i$N %x, i8 1
  ret <2 x i$N> %r
}

; RULE: insertions_to_shuffle
define <2 x i$N> @f(<2 x i$N> %s, <2 x i$N> %t) {
  %a = extractelement <2 x i$N> %s, i8 1
  %b = extractelement <2 x i$N> %t, i8 0
  %e = insertelement <2 x i$N> poison, i$N %a, i8 0
  %r = insertelement <2 x i$N> %e, i$N %b, i8 1
  ret <2 x i$N> %r
}

; RULE: shuffle_of_shuffle
define <2 x i$N> @f(<2 x i$N> %s, <2 x i$N> %t) {
  %a = shufflevector <2 x i$N> %s, <2 x i$N> %t, <3 x i32> <i32 3, i32 0, i32 poison>
  %r = shufflevector <3 x i$N> %a, <3 x i$N> poison, <2 x i32> <i32 $(1|2), i32 0>
  ret <2 x i$N> %r
}
