//! `print<scalar-evolution>`, `print<iv-users>` and `print<da>`.

use std::fmt::Write;

use llathe_ir::graph::DomTree;
use llathe_ir::text::{self, Listing};
use llathe_ir::{Function, Inst, Sort, Value};

use super::memory::{LoopMemory, plain_access};
use crate::PassContext;
use crate::analysis::LoopForest;
use crate::analysis::canonical_loop::CanonicalLoop;
use crate::analysis::dependence::{Dependence, Stream};
use crate::analysis::evolution::Evolution;

/// Writes the lines on one loop.
pub(crate) type Describe = fn(Function<'_>, &Listing, &mut PassContext<'_>, &mut Evolution<'_>, &mut String);

pub(crate) fn print(f: Function<'_>, context: &mut PassContext<'_>, title: &str, describe: Describe) {
    let (forest, tree) = (context.analysis::<LoopForest>(f), context.analysis::<DomTree>(f));
    let mut out =
        format!("{title} of @{}:{}\n", f.cx.global_name(f.id), if forest.is_empty() { " it has no loop" } else { "" });
    let listing = &Listing::new(f);
    for natural in forest.inner_first().rev() {
        let _ = writeln!(out, "  loop {} (depth {})", listing.value(natural.header().into()), natural.depth());
        match CanonicalLoop::new(natural, &tree) {
            Some(target) => describe(f, listing, context, &mut Evolution::new(target), &mut out),
            None => out += "    it has no preheader or several back edges; run loop-simplify first\n",
        }
    }
    context.print(out);
}

fn namer<'a>(f: Function<'a>, listing: &'a Listing) -> impl Fn(Value) -> String + 'a {
    move |value| if value.is_const() { text::value_to_string(f, value) } else { listing.value(value).into() }
}

fn own_insts<'a>(f: Function<'a>, target: CanonicalLoop<'a>) -> impl Iterator<Item = Inst> + 'a {
    target.own_blocks().flat_map(move |block| f.body().block_insts(block))
}

pub(crate) fn evolutions(
    f: Function<'_>,
    listing: &Listing,
    _: &mut PassContext<'_>,
    evolution: &mut Evolution<'_>,
    out: &mut String,
) {
    let target = evolution.target;
    for block in target.exiting_blocks() {
        let count = evolution.exit_count(f, block).map_or("an unknown number of".into(), |found| {
            format!(
                "{}{}",
                if found.is_exact { "" } else { "at least " },
                evolution.atoms.show(&namer(f, listing), &found.count)
            )
        });
        let _ = writeln!(out, "    {} leaves after {count} back edges", listing.value(block.into()));
    }
    for inst in own_insts(f, target) {
        if let Some(moving) = evolution.of(f, inst.into()) {
            let _ =
                writeln!(out, "    {} = {}", listing.value(inst.into()), evolution.show(&namer(f, listing), &moving));
        }
    }
}

/// The uses of a value that steps along by an instruction that does not.
pub(crate) fn users(
    f: Function<'_>,
    listing: &Listing,
    _: &mut PassContext<'_>,
    evolution: &mut Evolution<'_>,
    out: &mut String,
) {
    for inst in own_insts(f, evolution.target) {
        let Some(moving) = evolution.of(f, inst.into()).filter(|moving| !moving.step.is_zero()) else { continue };
        let mut users: Vec<Inst> = f.users(inst).collect();
        users.sort_values();
        for user in users {
            if !evolution.target.contains(f.block_of(user)) || evolution.of(f, user.into()).is_none() {
                let _ = writeln!(
                    out,
                    "    {} in {}",
                    evolution.show(&namer(f, listing), &moving),
                    listing.inst(user).trim()
                );
            }
        }
    }
}

pub(crate) fn dependences(
    f: Function<'_>,
    listing: &Listing,
    context: &mut PassContext<'_>,
    evolution: &mut Evolution<'_>,
    out: &mut String,
) {
    let (target, aliases, limit) = (evolution.target, &mut context.aliases(), evolution.back_edge_limit(f));
    let Some(memory) = LoopMemory::of(f, target) else { return *out += "    it has too many accesses\n" };
    let streams: Vec<Stream> =
        own_insts(f, target).filter_map(|inst| plain_access(f, inst)).map(|it| Stream::of(f, evolution, it)).collect();
    for (index, first) in streams.iter().enumerate() {
        for second in streams[index..].iter().filter(|second| first.access.is_store || second.access.is_store) {
            let verdict = match first.dependence(f, second, limit, &memory, aliases) {
                Dependence::None => "none".into(),
                Dependence::Unknown => "unknown".into(),
                Dependence::Distance { least: 0, most: 0 } => "within one iteration".into(),
                Dependence::Distance { least, most } if least == most => format!("distance {}", -least),
                Dependence::Distance { least, most } => format!("distances {} to {}", -most, -least),
            };
            let [from, to] = [first, second].map(|stream| listing.inst(stream.access.inst).trim());
            let _ = writeln!(out, "    {verdict}: {} -> {}", from, to);
        }
    }
}
