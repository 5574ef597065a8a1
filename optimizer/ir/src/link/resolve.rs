//! Decides which comdat and which definition each name gets, and gives every global its id in the linked module.

use std::collections::hash_map::Entry;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{LinkError, LinkErrorKind, shifted};
use crate::{
    Comdat, ComdatSelection, Context, Global, GlobalData, GlobalKind, Linkage, Module, SourcePos, Symbol, Type,
    Visibility,
};

/// What becomes of the globals of one input.
#[derive(Default)]
pub(super) struct Plan {
    /// What a use of each global refers to in the linked module.
    pub targets: SecondaryMap<Global, Option<Global>>,
    /// The globals whose contents move to their targets.
    pub chosen: FxHashSet<Global>,
    /// Private copies of definitions that lost their name, but that an alias still stands for.
    pub copies: FxHashMap<Global, Global>,
    /// The comdats that another input's group of the same name replaces.
    pub lost_comdats: FxHashSet<Symbol>,
    /// The comdats whose members go on alone.
    pub dissolved_comdats: FxHashSet<Symbol>,
    /// The globals that their targets become declarations of, even if they are defined.
    pub declared: FxHashSet<Global>,
    /// Whether the input only lends copies of some globals.
    pub is_lent: bool,
}

impl Plan {
    /// Each global that goes to the linked module, and its place there.
    pub(super) fn moves<'a>(&'a self, cx: &'a Context) -> impl Iterator<Item = (Global, Global)> {
        let chosen = |id| self.targets[id].filter(|_| self.chosen.contains(&id));
        cx.globals().filter_map(move |(id, _)| Some((id, self.copies.get(&id).copied().or(chosen(id))?)))
    }
}

/// How firmly a global claims its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    WeakReference,
    Reference,
    /// A copy of a definition that some other module emits.
    Copy,
    /// A member of a lost comdat, which is better than nothing if the chosen group lacks it.
    Outvoted,
    LinkOnce,
    Weak,
    /// With its size.
    Common(u64),
    Strong,
}

/// One global of one input.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub input: usize,
    pub id: Global,
    data: &'a GlobalData,
    pos: SourcePos,
    pub strength: Strength,
}

impl<'a> Claim<'a> {
    /// The claim of a global of which a linker has said whether it gets its name.
    pub(super) fn of_part(input: usize, id: Global, data: &'a GlobalData, is_defined: bool) -> Self {
        let strength = match data.linkage {
            _ if is_defined => Strength::Weak,
            Linkage::ExternWeak => Strength::WeakReference,
            _ => Strength::Reference,
        };
        Self { input, id, data, pos: SourcePos::NONE, strength }
    }
}

/// Adds a placeholder for each global, and the comdats, to `linked`. A placeholder has the name, address space,
/// visibility, `unnamed_addr` and least alignment that all claims on it add up to.
pub(super) fn resolve(inputs: &[Module], starts: &[usize], linked: &mut Module) -> Result<Vec<Plan>, LinkError> {
    let mut plans: Vec<Plan> = inputs.iter().map(|_| Plan::default()).collect();
    choose_comdats(inputs, &mut plans, linked)?;
    let mut names = Names::new(inputs.iter().flat_map(|input| public_names(&input.cx)));
    let mut best: FxHashMap<&[u8], (Global, Claim<'_>)> = FxHashMap::default();
    for (input, Module { cx, .. }) in inputs.iter().enumerate() {
        for (id, data) in cx.globals() {
            linked.cx.skip_global_ids(if input == 0 { id.as_u32() as usize } else { 0 });
            let strength = strength(cx, id, &plans[input]);
            let claim = Claim { input, id, data, pos: shifted(data.pos, starts[input]), strength };
            let name = cx.bytes(data.name());
            let (target, is_chosen) = match (is_public(data), best.entry(name)) {
                (false, _) => (names.add_private(&mut linked.cx, name, data), true),
                (true, Entry::Vacant(entry)) => {
                    (entry.insert((add_placeholder(&mut linked.cx, name, data), claim)).0, true)
                }
                (true, Entry::Occupied(entry)) => {
                    let (target, held) = entry.into_mut();
                    check_compatible(cx, *held, claim)?;
                    restrict(linked.cx.global_mut(*target), data);
                    let wins = claim.strength > held.strength;
                    if wins {
                        plans[held.input].chosen.remove(&held.id);
                        *held = claim;
                    }
                    (*target, wins || data.linkage == Linkage::Appending)
                }
            };
            plans[input].targets[id] = Some(target);
            plans[input].chosen.extend(is_chosen.then_some(id));
        }
        linked.cx.skip_global_ids(if input == 0 { cx.global_id_bound() } else { 0 });
    }
    for (input, plan) in inputs.iter().zip(&mut plans) {
        copy_lost_aliasees(&input.cx, plan, &mut names, &mut linked.cx);
    }
    Ok(plans)
}

pub(super) fn is_public(data: &GlobalData) -> bool {
    !data.linkage.is_local() && data.name() != Symbol::EMPTY
}

fn public_names(cx: &Context) -> impl Iterator<Item = &[u8]> {
    cx.globals().filter(|(_, data)| is_public(data)).map(|(_, data)| cx.bytes(data.name()))
}

/// The global that an alias directly stands for, or for an offset from.
pub(super) fn aliasee(cx: &Context, alias: Global) -> Option<Global> {
    let GlobalKind::Alias(target) = cx.global(alias).kind else { return None };
    std::iter::successors(Some(target), |&value| cx.const_operands(value).first().copied()).last()?.as_global()
}

/// Whether a global is in a lost comdat. An alias is in that of its target.
pub(super) fn is_outvoted(cx: &Context, id: Global, plan: &Plan) -> bool {
    cx.global(aliasee(cx, id).unwrap_or(id)).comdat.is_some_and(|comdat| plan.lost_comdats.contains(&comdat))
}

fn strength(cx: &Context, id: Global, plan: &Plan) -> Strength {
    let data = cx.global(id);
    match data.linkage {
        Linkage::ExternWeak => Strength::WeakReference,
        _ if data.is_declaration() => Strength::Reference,
        Linkage::AvailableExternally => Strength::Copy,
        _ if is_outvoted(cx, id, plan) => Strength::Outvoted,
        Linkage::LinkOnce | Linkage::LinkOnceOdr => Strength::LinkOnce,
        Linkage::Weak | Linkage::WeakOdr | Linkage::Appending => Strength::Weak,
        Linkage::Common => Strength::Common(cx.alloc_size(data.value_type).unwrap_or(0)),
        Linkage::External | Linkage::Private | Linkage::Internal => Strength::Strong,
    }
}

pub(super) fn check_compatible(cx: &Context, held: Claim<'_>, claim: Claim<'_>) -> Result<(), LinkError> {
    let differs = |property: fn(&GlobalData) -> bool| property(held.data) != property(claim.data);
    let problem = if held.strength == Strength::Strong && claim.strength == Strength::Strong {
        "is defined twice"
    } else if differs(|data| data.linkage == Linkage::Appending) {
        "is `appending` in only one of two modules"
    } else if differs(|data| data.thread_local.is_some()) {
        "is thread-local in only one of two modules"
    } else if differs(|data| data.value_type.is_function()) {
        "is a function in one module and a variable in another"
    } else if held.data.address_space != claim.data.address_space {
        "is in two different address spaces"
    } else {
        return Ok(());
    };
    let message = format!("`@{}` {problem}", cx.global_name(claim.id));
    Err(LinkError { pos: claim.pos, earlier: held.pos, ..LinkError::new(LinkErrorKind::Symbol, claim.input, message) })
}

pub(super) fn add_placeholder(cx: &mut Context, name: &[u8], like: &GlobalData) -> Global {
    let mut data = GlobalData::new(cx.symbol(name), Type::I8, GlobalKind::Variable(Default::default()));
    (data.address_space, data.unnamed_addr) = (like.address_space, like.unnamed_addr);
    restrict(&mut data, like);
    cx.add_global(data).expect("each name is added once")
}

/// Makes a placeholder honour what one more module assumes about it.
pub(super) fn restrict(merged: &mut GlobalData, data: &GlobalData) {
    if merged.visibility != Visibility::Hidden && data.visibility != Visibility::Default {
        merged.visibility = data.visibility;
    }
    merged.unnamed_addr = merged.unnamed_addr.min(data.unnamed_addr);
    merged.align = merged.align.max(data.align);
}

/// Finds names for the globals that only their own module can see.
pub(super) struct Names<'a> {
    public: FxHashSet<&'a [u8]>,
    suffix: u64,
}

impl<'a> Names<'a> {
    pub(super) fn new(public: impl Iterator<Item = &'a [u8]>) -> Self {
        Self { public: public.collect(), suffix: 0 }
    }

    pub(super) fn add_private(&mut self, cx: &mut Context, name: &[u8], like: &GlobalData) -> Global {
        let mut unique = name.to_vec();
        while self.public.contains(&unique[..]) || cx.find_global(&unique).is_some() {
            self.suffix += 1;
            unique = [name, format!(".{}", self.suffix).as_bytes()].concat();
        }
        add_placeholder(cx, &unique, like)
    }
}

/// An alias names the very definition beside it, even if another module's takes over that definition's name.
pub(super) fn copy_lost_aliasees(cx: &Context, plan: &mut Plan, names: &mut Names<'_>, linked: &mut Context) {
    for (mut alias, _) in cx.globals().filter(|(id, _)| plan.chosen.contains(id)) {
        let needs_copy = |id: &Global| !plan.chosen.contains(id) && !cx.global(*id).is_declaration();
        while let Some(lost) = aliasee(cx, alias).filter(needs_copy) {
            let Entry::Vacant(entry) = plan.copies.entry(lost) else { break };
            entry.insert(names.add_private(linked, cx.bytes(cx.global(lost).name()), cx.global(lost)));
            alias = lost;
        }
    }
}

fn choose_comdats(inputs: &[Module], plans: &mut [Plan], linked: &mut Module) -> Result<(), LinkError> {
    let mut held: FxHashMap<&[u8], (usize, Comdat)> = FxHashMap::default();
    for (input, module) in inputs.iter().enumerate() {
        for &comdat in &module.comdats {
            let name = module.cx.bytes(comdat.name);
            let (holder, theirs) = held.entry(name).or_insert((input, comdat));
            if *holder == input {
                linked.comdats.push(Comdat { name: linked.cx.symbol(name), ..comdat });
                continue;
            }
            let (ours, their_size) = (key_size(&module.cx, comdat), key_size(&inputs[*holder].cx, *theirs));
            let wins = match (theirs.selection, comdat.selection) {
                (ComdatSelection::NoDeduplicate, ComdatSelection::NoDeduplicate) => continue,
                (ComdatSelection::Any, ComdatSelection::Any) => false,
                (ComdatSelection::Any | ComdatSelection::Largest, ComdatSelection::Any | ComdatSelection::Largest) => {
                    ours > their_size
                }
                (first, second) if first == second && ours == their_size => false,
                _ => {
                    let message =
                        format!("two groups of the comdat `${}` differ in kind or size", module.cx.text(comdat.name));
                    return Err(LinkError::new(LinkErrorKind::Symbol, input, message));
                }
            };
            let (loser, lost) = if wins {
                (std::mem::replace(holder, input), std::mem::replace(theirs, comdat))
            } else {
                (input, comdat)
            };
            plans[loser].lost_comdats.insert(lost.name);
        }
    }
    Ok(())
}

/// The size of the variable that a comdat is named after.
fn key_size(cx: &Context, comdat: Comdat) -> Option<u64> {
    cx.alloc_size(cx.global(cx.global_by_symbol(comdat.name)?).value_type)
}
