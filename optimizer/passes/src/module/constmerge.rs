//! Keeps one of each set of constants with the same contents, and deletes the local constants that nothing uses.
//!
//! Two constants are joined only if the address of one of them does not matter. That can make tables which point to
//! them equal, so it takes a few iterations.

use llathe_ir::link::replace_globals;
use llathe_ir::{Context, Global, GlobalData, Module, Sort, Symbol, UnnamedAddr, Value};
use rustc_hash::FxHashMap;

use super::edits::pinned_globals;
use super::globaldce::remove_unused;
use crate::{PassContext, PassResult};

const MAX_ITERATIONS: usize = 4;

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let mut changed = false;
    for _ in 0..MAX_ITERATIONS {
        let pairs = join_duplicates(&mut module.cx);
        if pairs.is_empty() {
            break;
        }
        context.count("merged", pairs.len());
        replace_globals(module, &pairs);
        pairs.iter().for_each(|pair| module.remove_global(pair.0));
        changed = true;
    }
    let removed = remove_unused(module, context, &|_, _, data| data.linkage.is_local() && data.as_variable().is_some());
    Ok((changed || removed > 0).into())
}

/// Pairs each duplicate with the constant that stays, which takes over its alignment and debug information.
fn join_duplicates(cx: &mut Context) -> Vec<(Global, Global)> {
    let pinned = pinned_globals(cx);
    let candidate = |(id, data)| Some((id, contents(cx, data).filter(|_| !pinned.contains(id))?));
    let mut candidates: Vec<_> = cx.globals().filter_map(candidate).collect();
    // One that other modules can name has to be the one that stays. Otherwise the last does, as in LLVM.
    candidates.reverse();
    candidates.sort_on(|entry| cx.global(entry.0).linkage.is_local());
    let (mut first, mut pairs) = (FxHashMap::default(), Vec::new());
    for (id, contents) in candidates {
        let kept = *first.entry(contents).or_insert(id);
        let (old, new) = (cx.global(id), cx.global(kept));
        let is_anonymous = |data: &GlobalData| data.unnamed_addr == Some(UnnamedAddr::Global);
        if kept == id || !old.linkage.is_local() || !is_anonymous(old) && !is_anonymous(new) {
            continue;
        }
        let unnamed_addr = new.unnamed_addr.filter(|_| is_anonymous(old));
        let align_of = |data: &GlobalData| data.align.unwrap_or_else(|| cx.preferred_align(data.value_type));
        let align = old.align.or(new.align).map(|_| align_of(old).max(align_of(new)));
        let attachments = cx.intern_attachments(&[new, old].map(|data| cx.attachment_list(data.attachments)).concat());
        let new = cx.global_mut(kept);
        (new.unnamed_addr, new.align, new.attachments) = (unnamed_addr, align, attachments);
        pairs.push((id, kept));
    }
    pairs
}

/// The initializer and address space of a constant about which nothing else is special.
fn contents(cx: &Context, data: &GlobalData) -> Option<(Value, u32)> {
    let info = data.as_variable()?;
    let is_plain = info.is_constant
        && data.is_exact()
        && (data.section, data.comdat, data.partition, data.thread_local) == (None, None, None, None)
        && info.sanitizers.is_empty()
        && cx.attrs(info.attrs).is_empty()
        && cx.attachment_list(data.attachments).iter().all(|entry| entry.0 == Symbol::DBG);
    Some((data.definitive_initializer().filter(|_| is_plain)?, data.address_space))
}
