//! Makes a module of chosen parts of others, for a linker that has resolved the symbols itself.
//!
//! The inputs are only read, so one body can go into several modules, and what is not chosen need never have been read.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::resolve::{Claim, Names, Plan, add_placeholder, check_compatible, copy_lost_aliasees, is_public, restrict};
use super::transfer::Merger;
use super::{LinkError, choose_target};
use crate::{Body, Global, Linkage, Module, Visibility};

/// What to take from one module.
pub struct Part<'a> {
    /// The module, in which each function that is defined here has its body.
    pub module: &'a Module,
    /// The globals to define, each with the linkage that it gets. No two parts define one public name.
    pub definitions: Vec<(Global, Linkage)>,
    /// The other globals that those refer to. They are found by name among all definitions, or else declared.
    pub declarations: Vec<Global>,
    /// The local ones among both that become hidden symbols, with their new names.
    pub promoted: Vec<(Global, String)>,
    /// Whether it only lends copies. Its flags, sections and assembly then belong to another module.
    pub is_lent: bool,
}

impl Part<'_> {
    /// Its globals in order, each with whether it is defined, and with its name if other parts can see that.
    fn listed(&self) -> Vec<(Global, bool, Option<&[u8]>)> {
        let (cx, promoted) =
            (&self.module.cx, FxHashMap::from_iter(self.promoted.iter().map(|(id, name)| (*id, name))));
        let name = |id| {
            let own = Some(cx.global(id)).filter(|data| is_public(data)).map(|data| cx.bytes(data.name()));
            own.or_else(|| promoted.get(&id).map(|name| name.as_bytes()))
        };
        let defined = self.definitions.iter().map(|&(id, _)| (id, true, name(id)));
        let mut all: Vec<_> = defined.chain(self.declarations.iter().map(|&id| (id, false, name(id)))).collect();
        all.sort_unstable();
        all
    }
}

/// Joins the parts. Comdats are dissolved, as the caller has chosen among their members.
///
/// # Errors
///
/// If the targets or flags differ, or one name stands for things of different kinds.
pub fn parts(parts: &[Part<'_>]) -> Result<Module, LinkError> {
    let mut linked = Module::default();
    let contexts: Vec<_> = parts.iter().map(|part| &part.module.cx).collect();
    choose_target(&mut linked.cx, &contexts)?;
    let plans = plan(parts, &mut linked)?;
    let mut merger = Merger::new(linked);
    for (index, (part, plan)) in parts.iter().zip(&plans).enumerate() {
        let body = |id| part.module.function(id).map(|f| Box::new(Body::clone(&f)));
        let bodies = plan.moves(&part.module.cx).map(|(id, target)| (id, target, body(id))).collect();
        merger.add(index, part.module, bodies, plan, 0)?;
    }
    let mut linked = merger.finish();
    for (part, plan) in parts.iter().zip(&plans) {
        for &(id, linkage) in &part.definitions {
            linked.cx.global_mut(plan.targets[id].expect("a definition has a target")).set_linkage(linkage);
        }
    }
    linked.apply_flags();
    Ok(linked)
}

fn plan(parts: &[Part<'_>], linked: &mut Module) -> Result<Vec<Plan>, LinkError> {
    let lists: Vec<_> = parts.iter().map(Part::listed).collect();
    let public = lists.iter().flatten().filter_map(|&(_, _, public_name)| public_name);
    let mut names = Names::new(public);
    let mut plans = Vec::new();
    let mut best: FxHashMap<&[u8], (Global, Claim<'_>)> = FxHashMap::default();
    for (input, (part, list)) in parts.iter().zip(lists).enumerate() {
        let cx = &part.module.cx;
        let dissolved_comdats = part.module.comdats.iter().map(|comdat| comdat.name).collect();
        plans.push(Plan { is_lent: part.is_lent, dissolved_comdats, ..Plan::default() });
        for (id, is_defined, public_name) in list {
            let data = cx.global(id);
            let name = public_name.unwrap_or(cx.bytes(data.name()));
            let claim = Claim::of_part(input, id, data, is_defined);
            let target = match (public_name.is_some(), best.entry(name)) {
                (false, _) => names.add_private(&mut linked.cx, name, data),
                (true, Entry::Vacant(entry)) => entry.insert((add_placeholder(&mut linked.cx, name, data), claim)).0,
                (true, Entry::Occupied(entry)) => {
                    let (target, held) = entry.into_mut();
                    check_compatible(cx, *held, claim)?;
                    restrict(linked.cx.global_mut(*target), data);
                    if claim.strength > held.strength {
                        *held = claim;
                    }
                    *target
                }
            };
            if public_name.is_some() && !is_public(data) {
                linked.cx.global_mut(target).visibility = Visibility::Hidden;
            }
            plans[input].targets[id] = Some(target);
            plans[input].chosen.extend(is_defined.then_some(id));
        }
    }
    for (_, claim) in best.into_values() {
        let plan = &mut plans[claim.input];
        if !plan.chosen.contains(&claim.id) {
            plan.declared.insert(claim.id);
        }
    }
    for (part, plan) in parts.iter().zip(&mut plans) {
        copy_lost_aliasees(&part.module.cx, plan, &mut names, &mut linked.cx);
    }
    Ok(plans)
}
