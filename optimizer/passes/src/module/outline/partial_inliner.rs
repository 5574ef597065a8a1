//! Inlines the tests with which a function returns early, and leaves the rest of it behind a call.
//!
//! The rest moves to a new function, so the function itself becomes small enough to inline at each direct call.

use cranelift_entity::EntitySet;
use llathe_ir::{AttrKind, Block, Function, Global, Module, Op};

use super::extract::extract;
use super::region::Region;
use crate::analysis::call_sites::CallSites;
use crate::module::globaldce::remove_unused;
use crate::module::inline;
use crate::{PassContext, PassResult, RemarkKind};

/// The tests may take this many blocks, and with the block that returns this many instructions.
const MAX_GUARDS: usize = 5;
const MAX_INLINED: usize = 40;
/// A rest that is smaller than this costs no more than the call of it.
const MIN_OUTLINED: usize = 4;

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let sites = CallSites::new(module, context);
    let mut split = EntitySet::<Global>::new();
    // Callees come first, so a function's own calls have been dealt with by the time that they move.
    for scc in sites.sccs(module) {
        let [id] = scc[..] else { continue };
        let f = module.function(id).expect("it has a body");
        let can_inline =
            |caller, inst| module.function(caller).is_some_and(|caller| inline::is_allowed(caller, inst, f));
        if f.has_attr(AttrKind::AlwaysInline)
            || f.cx.signature(f.global().value_type).variadic
            || sites.callees(id).contains(&id)
            || !sites.of(id).iter().any(|site| can_inline(site.caller, site.inst))
        {
            continue;
        }
        let Some(region) = guarded_region(f) else { continue };
        context.remark(RemarkKind::Passed, "PartiallyInlined", f, f.terminator(f.entry()), || {
            format!("the early return of '{}' goes into its callers", f.cx.global_label(id))
        });
        extract(module, id, region, "rest");
        split.insert(id);
        for site in sites.of(id) {
            context.count("inlined", inline::inline_call(module, site.caller, site.inst).into());
        }
    }
    let changed = !split.is_empty();
    if changed {
        remove_unused(module, context, &|_, id, data| split.contains(id) && data.linkage.is_discardable());
    }
    Ok(changed.into())
}

/// What is left of `f` without the branches that lead straight to its `ret`, if it starts with some.
fn guarded_region(f: Function<'_>) -> Option<Region> {
    let returns = |&block: &Block| f.op(f.terminator(block)) == Op::Ret;
    let size = |block| f.block_insts(block).take(MAX_INLINED + 1).count();
    let (mut header, mut exit, mut inlined) = (f.entry(), None, 0);
    for _ in 0..MAX_GUARDS {
        let (Op::CondBr, &[_, first, second]) = (f.op(f.terminator(header)), f.operands(f.terminator(header))) else {
            break;
        };
        let (first, second) = (first.as_block()?, second.as_block()?);
        let is_exit = |block: &Block| returns(block) && exit.is_none_or(|exit| exit == *block);
        let Some((early, next)) =
            [(first, second), (second, first)].into_iter().find(|it| is_exit(&it.0) && !returns(&it.1))
        else {
            break;
        };
        let cost = inlined + size(header) + if exit.is_none() { size(early) } else { 0 };
        if cost > MAX_INLINED || header != f.entry() && f.single_predecessor(header).is_none() {
            break;
        }
        (header, exit, inlined) = (next, Some(early), cost);
    }
    exit?;
    let (mut blocks, mut seen, mut next) = (vec![header], rustc_hash::FxHashSet::from_iter([header]), 0);
    while let Some(&block) = blocks.get(next) {
        next += 1;
        for target in f.successors(block).filter(|&target| Some(target) != exit && seen.insert(target)) {
            if returns(&target) { inlined += size(target) } else { blocks.push(target) }
        }
    }
    let outlined: usize = blocks.iter().map(|&block| size(block)).sum();
    Region::new(f, blocks).filter(|_| outlined >= MIN_OUTLINED && inlined <= MAX_INLINED)
}
