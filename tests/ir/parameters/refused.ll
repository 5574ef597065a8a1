; A parameter that asks for work which the pass does not do is refused by name. Its `no-` form holds as it is.
; RUN: llathe opt -passes=gvn<pre> %s
; EXIT: 2
; CHECK: `gvn` cannot do what `pre` asks for
; RUN: llathe opt -passes=gvn<split-backedge-load-pre> %s
; EXIT: 2
; CHECK: `gvn` cannot do what `split-backedge-load-pre` asks for
; RUN: llathe opt -passes=instcombine<use-loop-info> %s
; EXIT: 2
; CHECK: `instcombine` cannot do what `use-loop-info` asks for
; RUN: llathe opt -passes=simplifycfg<hoist-loads-stores-with-cond-faulting> %s
; EXIT: 2
; CHECK: `simplifycfg` cannot do what `hoist-loads-stores-with-cond-faulting` asks for
; RUN: llathe opt -passes=ipsccp<func-spec> %s
; EXIT: 2
; CHECK: `ipsccp` cannot do what `func-spec` asks for
; RUN: llathe opt -passes=indvars<widen> %s
; EXIT: 2
; CHECK: `indvars` cannot do what `widen` asks for
; RUN: llathe opt -passes=loop-rotate<check-exit-count> %s
; EXIT: 2
; CHECK: `loop-rotate` cannot do what `check-exit-count` asks for
; RUN: llathe opt -passes=loop-unroll<peeling> %s
; EXIT: 2
; CHECK: `loop-unroll` cannot do what `peeling` asks for
; RUN: llathe opt -passes=loop-unroll<profile-peeling> %s
; EXIT: 2
; CHECK: `loop-unroll` cannot do what `profile-peeling` asks for
; RUN: llathe opt -passes=loop-unroll<upperbound> %s
; EXIT: 2
; CHECK: `loop-unroll` cannot do what `upperbound` asks for
; RUN: llathe opt -passes=simplifycfg<bonus-inst-threshold=x> %s
; EXIT: 2
; CHECK: not a valid parameter
; RUN: llathe opt -passes=devirt<4>(inline) %s
; EXIT: 2
; CHECK: `4` is not a valid parameter of `devirt`
; RUN: llathe opt -passes=function<eager-inv>(dce),ipsccp<no-func-spec>,gvn<no-pre>,sroa<preserve-cfg>,indvars<no-widen>,loop-unroll<no-peeling> %s
; CHECK: ret void
define void @f() {
  ret void
}
