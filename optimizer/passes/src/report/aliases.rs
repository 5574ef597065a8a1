//! `aa-eval`: how many pairs of accesses the alias analyses can tell apart.

use std::fmt::Write;

use llathe_ir::text::Listing;
use llathe_ir::{Function, Inst};
use rustc_hash::FxHashSet;

use crate::PassContext;
use crate::analysis::alias::Location;

/// The work is quadratic, so only this many places and calls of a function are compared.
const MAX_COMPARED: usize = 200;
const OVERLAPS: [&str; 4] = ["no alias", "may alias", "partial alias", "must alias"];
const EFFECTS: [&str; 4] = ["untouched", "read", "written", "read and written"];

/// With `lists_pairs`, each answer gets a line too.
pub(crate) fn run(f: Function<'_>, context: &mut PassContext<'_>, lists_pairs: bool) {
    let mut seen = FxHashSet::default();
    let place = |inst| {
        let location = Location::of_access(f, inst)?;
        seen.insert((f.operands(inst).last().copied(), location.size, location.tags)).then_some((inst, location))
    };
    let mut places: Vec<(Inst, Location)> = f.insts().filter_map(place).collect();
    let mut calls: Vec<Inst> = f.insts().filter(|&inst| f.call(inst).is_some()).collect();
    let is_cut = places.len().max(calls.len()) > MAX_COMPARED;
    places.truncate(MAX_COMPARED);
    calls.truncate(MAX_COMPARED);
    let (mut aliases, listing) = (context.aliases(), lists_pairs.then(|| Listing::new(f)));
    let (mut overlaps, mut effects, mut lines) = ([0; 4], [0; 4], String::new());
    let mut list = |answer: &str, first, second| {
        if let Some(listing) = &listing {
            _ = writeln!(lines, "  {answer}: {} | {}", listing.inst(first), listing.inst(second));
        }
    };
    for (index, (inst, place)) in places.iter().enumerate() {
        for (other, earlier) in &places[..index] {
            let answer = match earlier.address.distance_to(&place.address) {
                _ if !aliases.may_alias(f, earlier, place) => 0,
                None => 1,
                Some(0) if earlier.size == place.size => 3,
                Some(_) => 2,
            };
            overlaps[answer] += 1;
            list(OVERLAPS[answer], *other, *inst);
        }
        for &call in &calls {
            let answer =
                usize::from(aliases.may_read(f, call, place)) + 2 * usize::from(aliases.may_write(f, call, place));
            effects[answer] += 1;
            list(EFFECTS[answer], call, *inst);
        }
    }
    let note = if is_cut { format!(" (the first {MAX_COMPARED} places and calls)") } else { String::new() };
    let summary =
        summarize("pairs of accesses", OVERLAPS, overlaps) + &summarize("calls against accesses", EFFECTS, effects);
    if !summary.is_empty() {
        context.print(format!("Aliases in @{}{note}:\n{lines}{summary}", f.cx.global_label(f.id)));
    }
}

fn summarize(subject: &str, names: [&str; 4], counts: [usize; 4]) -> String {
    let total: usize = counts.iter().sum();
    let share = |(name, count)| format!("{count} {name} ({}%)", 100 * count / total);
    match total {
        0 => String::new(),
        _ => format!(
            "  {total} {subject}: {}\n",
            names.into_iter().zip(counts).map(share).collect::<Vec<_>>().join(", ")
        ),
    }
}
