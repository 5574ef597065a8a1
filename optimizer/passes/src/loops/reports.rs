//! `print<scalar-evolution>`, `print<iv-users>` and `print<da>`.

use std::fmt::Write;

use llathe_ir::graph::DomTree;
use llathe_ir::text::{self, Listing};
use llathe_ir::{Function, Inst, Sort, Value};

use super::memory::{LoopMemory, plain_access};
use crate::PassContext;
use crate::analysis::LoopForest;
use crate::analysis::dependence::{Dependence, MemRef};
use crate::analysis::scev::ScalarEvolution;
use crate::analysis::simplified_loop::SimplifiedLoop;

/// Writes the lines on one loop.
pub(crate) type Describe = fn(Function<'_>, &Listing, &mut PassContext<'_>, &mut ScalarEvolution<'_>, &mut String);

pub(crate) fn print(f: Function<'_>, context: &mut PassContext<'_>, title: &str, describe: Describe) {
    let (forest, tree) = (context.analysis::<LoopForest>(f), context.analysis::<DomTree>(f));
    let mut out =
        format!("{title} of @{}:{}\n", f.cx.global_label(f.id), if forest.is_empty() { " it has no loop" } else { "" });
    let listing = &Listing::new(f);
    for natural in forest.inner_first().rev() {
        let _ = writeln!(out, "  loop {} (depth {})", listing.value(natural.header().into()), natural.depth());
        match SimplifiedLoop::new(natural, &tree) {
            Some(target) => describe(f, listing, context, &mut ScalarEvolution::new(target), &mut out),
            None => out += "    it has no preheader or several backedges; run loop-simplify first\n",
        }
    }
    context.print(out);
}

fn namer<'a>(f: Function<'a>, listing: &'a Listing) -> impl Fn(Value) -> String + 'a {
    move |value| if value.is_const() { text::value_to_string(f, value) } else { listing.value(value).into() }
}

fn own_insts<'a>(f: Function<'a>, target: SimplifiedLoop<'a>) -> impl Iterator<Item = Inst> + 'a {
    target.own_blocks().flat_map(move |block| f.body().block_insts(block))
}

pub(crate) fn scalar_evolution(
    f: Function<'_>,
    listing: &Listing,
    _: &mut PassContext<'_>,
    scev: &mut ScalarEvolution<'_>,
    out: &mut String,
) {
    let target = scev.target;
    for block in target.exiting_blocks() {
        let count = scev.exit_count(f, block).map_or("unknown".into(), |found| {
            format!(
                "{}{}",
                if found.is_exact { "" } else { "at least " },
                scev.atoms.show(&namer(f, listing), &found.count)
            )
        });
        let _ = writeln!(out, "    backedge-taken count at the exit from {}: {count}", listing.value(block.into()));
    }
    for inst in own_insts(f, target) {
        if let Some(moving) = scev.of(f, inst.into()) {
            let _ = writeln!(out, "    {} = {}", listing.value(inst.into()), scev.show(&namer(f, listing), &moving));
        }
    }
}

/// The users of an add recurrence that are not one themselves.
pub(crate) fn users(
    f: Function<'_>,
    listing: &Listing,
    _: &mut PassContext<'_>,
    scev: &mut ScalarEvolution<'_>,
    out: &mut String,
) {
    for inst in own_insts(f, scev.target) {
        let Some(moving) = scev.of(f, inst.into()).filter(|moving| !moving.step.is_zero()) else { continue };
        let mut users: Vec<Inst> = f.users(inst).collect();
        users.sort_values();
        for user in users {
            if !scev.target.contains(f.block_of(user)) || scev.of(f, user.into()).is_none() {
                let _ =
                    writeln!(out, "    {} in {}", scev.show(&namer(f, listing), &moving), listing.inst(user).trim());
            }
        }
    }
}

pub(crate) fn dependences(
    f: Function<'_>,
    listing: &Listing,
    context: &mut PassContext<'_>,
    scev: &mut ScalarEvolution<'_>,
    out: &mut String,
) {
    let (target, aliases, limit) = (scev.target, &mut context.aliases(), scev.max_backedge_taken_count(f));
    let Some(memory) = LoopMemory::of(f, target) else { return *out += "    it has too many accesses\n" };
    let mem_refs: Vec<MemRef> =
        own_insts(f, target).filter_map(|inst| plain_access(f, inst)).map(|it| MemRef::of(f, scev, it)).collect();
    for (index, first) in mem_refs.iter().enumerate() {
        for second in mem_refs[index..].iter().filter(|second| first.access.is_store || second.access.is_store) {
            let verdict = match first.dependence(f, second, limit, &memory, aliases) {
                Dependence::None => "none".into(),
                Dependence::Unknown => "unknown".into(),
                Dependence::Distance { least: 0, most: 0 } => "within one iteration".into(),
                Dependence::Distance { least, most } if least == most => format!("distance {}", -least),
                Dependence::Distance { least, most } => format!("distances {} to {}", -most, -least),
            };
            let [from, to] = [first, second].map(|mem_ref| listing.inst(mem_ref.access.inst).trim());
            let _ = writeln!(out, "    {verdict}: {} -> {}", from, to);
        }
    }
}
