//! Replaces calls with the bodies of their callees, callees first.
//!
//! `legality` says which calls may be inlined, `cost` walks the callee under the call's constant arguments and
//! stops at the threshold, `weighing` may set that for each call, and `splice` copies the blocks that the walk found
//! live. `metadata` keeps debug locations and `noalias` scopes valid in the copy. Growth is bounded for each caller.

pub(super) mod attributes;
mod copy;
mod cost;
mod legality;
mod metadata;
pub(crate) mod progress;
mod scopes;
mod splice;
mod unwinding;
mod weighing;

use llathe_ir::{AttrKind, Call, Editor, Function, Global, Inst, Module, Op};

use crate::{CallGraphPass, Callees, PassContext, PassResult, RemarkKind};
pub(super) use copy::copy_with;

/// The thresholds for a callee marked `inlinehint`, a cold one, and callers marked `optsize` and `minsize`.
const HINTED: i32 = 325;
const COLD: i32 = 45;
const SMALL: i32 = 50;
const SMALLEST: i32 = 5;
/// The threshold for the only call of a function, which then goes away.
const SOLE_CALL: i32 = 15_000;
/// A function with fewer instructions than this is well below that threshold, even before it is simplified.
const MAX_POSTPONED: usize = 1500;
/// Calls that inlining has brought in are followed this deep.
const MAX_DEPTH: u32 = 6;
/// A caller may grow to this many instructions plus a multiple of its own size; `alwaysinline` may go further.
const SIZE_ALLOWANCE: usize = 20_000;
const GROWTH: usize = 8;
/// No caller grows past this unasked. WebAssembly's engines take 7.6 MB of code in a function.
const SIZE_LIMIT: usize = 200_000;
const FORCED_SIZE_LIMIT: usize = 500_000;

#[derive(Default)]
pub(crate) struct Inline {
    /// The cost up to which a call is inlined, at 5 for an instruction.
    pub threshold: i32,
    /// Whether only `alwaysinline` calls are.
    pub only_mandatory: bool,
    /// Whether the callee's allocas get lifetime markers.
    pub marks_lifetimes: bool,
    /// Whether the passes after this one skip a function that its only caller is about to absorb.
    pub postpones: bool,
    /// Whether the threshold is only a limit, under which each call is weighed.
    pub weighs: bool,
    /// Whether it starts only from calls of functions whose address is taken, which may have been indirect until now.
    pub only_callbacks: bool,
}

impl CallGraphPass for Inline {
    fn run(&self, ed: &mut Editor<'_>, callees: Callees<'_>, context: &mut PassContext<'_>) -> PassResult {
        let before = ed.edit_count();
        let size_limit = (SIZE_ALLOWANCE + GROWTH * ed.inst_count()).min(SIZE_LIMIT);
        // An `alwaysinline` function may have no definition to call, so that goes into `optnone` callers too.
        let only_mandatory = self.only_mandatory || ed.has_attr(AttrKind::OptNone);
        // Last call first: splitting a block moves only what follows the call.
        let is_wanted = |inst| {
            !self.only_callbacks
                || ed.operand(inst, 0).as_global().is_some_and(|id| callees.graph().is_address_taken(id))
        };
        let calls = ed.insts().filter(|&inst| is_direct_call(ed.view(), inst) && is_wanted(inst));
        let mut work: Vec<_> = calls.map(|inst| (inst, ed.block_of(inst), 0)).collect();
        let weighs = self.weighs && !ed.is_for_size();
        let mut scales = weighing::Scales::new(callees.graph());
        while let Some((inst, origin, depth)) = work.pop() {
            let f = ed.view();
            let call = f.call(inst).expect("only calls are queued");
            let Some(id) = call.function().filter(|&id| !f.cx.global(id).is_declaration()) else { continue };
            let is_forced = call.has_attr(AttrKind::AlwaysInline);
            let decision = callees
                .function(id)
                .ok_or(Refusal::Because("it is in a cycle of calls with the caller"))
                .and_then(|callee| {
                    legality::check_call(f, inst, callee)?;
                    if f.inst_count() > if is_forced { FORCED_SIZE_LIMIT } else { size_limit } {
                        return Err(Refusal::Because("the caller has grown too large"));
                    }
                    let threshold = match is_forced {
                        true => i32::MAX,
                        false if only_mandatory => return Err(Refusal::Because("it is not marked alwaysinline")),
                        false if depth == 0 && callees.graph().absorber(id) == Some(f.id) => SOLE_CALL,
                        false => self.threshold_for(f, inst, call),
                    };
                    let plan = match weighs && threshold < SOLE_CALL {
                        true => scales.plan(f, (inst, origin), callee, threshold, context),
                        false => cost::plan(f, inst, callee, threshold),
                    };
                    Ok((callee, plan?))
                });
            let names = || (f.cx.global_label(id), f.cx.global_label(f.id));
            match decision {
                Ok((callee, plan)) => {
                    context.count("inlined", 1);
                    context.remark(RemarkKind::Passed, "Inlined", f, inst, || {
                        let why = if is_forced {
                            "it is marked alwaysinline".into()
                        } else {
                            format!("cost {}, threshold {}", plan.cost, plan.threshold)
                        };
                        format!("'{}' inlined into '{}': {why}", names().0, names().1)
                    });
                    let improved = splice::inline(ed, inst, callee, plan, self.marks_lifetimes);
                    work.extend(
                        improved.into_iter().filter(|_| depth < MAX_DEPTH).map(|inst| (inst, origin, depth + 1)),
                    );
                }
                Err(refusal) => context.remark(RemarkKind::Missed, refusal.name(), f, inst, || {
                    format!("'{}' not inlined into '{}': {refusal}", names().0, names().1)
                }),
            }
        }
        if self.postpones && !ed.has_attr(AttrKind::OptNone) && will_be_absorbed(ed.view(), callees) {
            context.postpone();
        }
        Ok((ed.edit_count() != before).into())
    }
}

impl Inline {
    fn threshold_for(&self, caller: Function<'_>, inst: Inst, call: Call<'_>) -> i32 {
        let after = if let Op::Invoke(_) = caller.op(inst) {
            caller.successors(caller.block_of(inst)).next().and_then(|normal| caller.first_inst(normal))
        } else {
            caller.next_inst(inst)
        };
        if after.is_some_and(|next| caller.op(next) == Op::Unreachable) {
            // It runs at most once, so only a smaller caller is a gain.
            self.threshold.min(0)
        } else if caller.has_attr(AttrKind::MinSize) {
            self.threshold.min(SMALLEST)
        } else if caller.has_attr(AttrKind::OptSize) {
            self.threshold.min(SMALL)
        } else if call.has_attr(AttrKind::Cold) {
            self.threshold.min(COLD)
        } else if call.has_attr(AttrKind::InlineHint) && self.threshold > SMALL {
            self.threshold.max(HINTED)
        } else {
            self.threshold
        }
    }
}

/// Whether the only call of `f` is all but sure to be inlined.
fn will_be_absorbed(f: Function<'_>, callees: Callees<'_>) -> bool {
    callees.graph().absorber(f.id).is_some()
        && f.inst_count() < MAX_POSTPONED
        && f.labels().is_empty()
        && !f.cx.signature(f.global().value_type).variadic
}

/// Whether nothing about the call or the two functions as a whole forbids inlining.
pub(super) fn is_allowed(caller: Function<'_>, call: Inst, callee: Function<'_>) -> bool {
    !caller.has_attr(AttrKind::OptNone) && legality::check_call(caller, call, callee).is_ok()
}

/// Inlines one direct call in `caller` if it may be and is not costly. Says whether it did.
pub(super) fn inline_call(module: &mut Module, caller: Global, call: Inst) -> bool {
    let mut body = module.take_body(caller).expect("a caller has a body");
    let mut ed = Editor::new(&module.cx, caller, &mut *body);
    let callee = ed.call(call).and_then(|call| module.function(call.function()?));
    let callee = callee.filter(|&callee| is_allowed(ed.view(), call, callee));
    let plan = callee.and_then(|callee| Some((callee, cost::plan(ed.view(), call, callee, HINTED).ok()?)));
    let is_inlined = plan.map(|(callee, plan)| splice::inline(&mut ed, call, callee, plan, true)).is_some();
    module.set_body(caller, body);
    is_inlined
}

/// Deletes the `alwaysinline` functions that have no use left.
pub(crate) fn remove_inlined(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let is_forced = |cx: &llathe_ir::Context, id| cx.function_has_attr(id, AttrKind::AlwaysInline);
    let has_any = module.definitions().any(|f| is_forced(f.cx, f.id));
    Ok((has_any && super::globaldce::remove_unused(module, context, &|cx, id, _| is_forced(cx, id)) > 0).into())
}

fn is_direct_call(f: Function<'_>, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Call(_) | Op::Invoke(_)) && f.operand(inst, 0).as_global().is_some()
}

/// Why a call stays.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("{0}")]
    Because(&'static str),
    #[error("its cost is above the threshold of {0}")]
    TooCostly(i32),
}

impl Refusal {
    fn name(&self) -> &'static str {
        match self {
            Self::Because(_) => "NeverInline",
            Self::TooCostly(_) => "TooCostly",
        }
    }
}
