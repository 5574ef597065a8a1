//! Turns an alloca that is only loaded and stored as a whole into SSA values.
//!
//! `phi_placement` finds where phis may be needed, but one is only made when a load really reaches it. The definition
//! that reaches a block is found by binary search over dominator-tree intervals, so the cost follows the alloca's own
//! uses and not the size of the function.

mod debug_records;
mod phi_placement;

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Editor, Function, Inst, Intrinsic, Op, Sort, Type, Value};

use crate::analysis::dominance_frontiers::DominanceFrontiers;
use crate::{Analyses, PassContext};
pub(crate) use debug_records::Variables;

/// The one type with which `alloca` is accessed, if it can be promoted; `void` if it is never accessed.
pub(crate) fn promotable_type(f: Function<'_>, alloca: Inst) -> Option<Type> {
    let mut found = Type::VOID;
    for site in f.uses(alloca) {
        let ty = match f.op(site.user) {
            Op::Load(access) if !access.volatile => f.result_type(site.user),
            Op::Store(access) if !access.volatile && site.index == 1 => f.type_of(f.operand(site.user, 0)),
            _ if f.intrinsic(site.user).is_some_and(Intrinsic::is_lifetime_marker) => continue,
            _ => return None,
        };
        if found != ty && found != Type::VOID {
            return None;
        }
        found = ty;
    }
    Some(found)
}

/// A block that defines the variable, by a phi, a store or both.
#[derive(Clone, Copy)]
struct Site {
    block: Block,
    /// Whether several definitions may meet here.
    joins: bool,
    phi: Option<Inst>,
    /// The last store or `lifetime.start`.
    last_write: Option<Inst>,
}

/// Promotes allocas of one function, whose graph must not change meanwhile.
pub(crate) struct Promoter {
    cfg: Arc<Cfg>,
    tree: Arc<DomTree>,
    frontiers: Arc<DominanceFrontiers>,
    /// The source variables that live in allocas.
    pub variables: Variables,
    sites: Vec<Site>,
    /// An index into `sites`, which is valid if that site names the block.
    site_of: SecondaryMap<Block, u32>,
    /// From each position in the dominator tree's preorder on, the innermost site that dominates it.
    segments: Vec<(usize, Option<usize>)>,
    accesses: Vec<Inst>,
    exposed_loads: Vec<Inst>,
    phis: Vec<Inst>,
    /// What is left of the steps that variables may take beyond their own allowance, once one has needed any.
    budget: Option<usize>,
}

impl Promoter {
    pub(crate) fn new(f: Function<'_>, context: &mut PassContext<'_>) -> Self {
        context.with_analyses(f.id, |analyses| Self::with_analyses(f, analyses))
    }

    pub(crate) fn with_analyses(f: Function<'_>, analyses: &mut Analyses) -> Self {
        Self {
            cfg: analyses.get(f),
            tree: analyses.get(f),
            frontiers: analyses.get(f),
            variables: Variables::collect(f),
            sites: Vec::new(),
            site_of: SecondaryMap::with_capacity(f.block_id_bound()),
            segments: Vec::new(),
            accesses: Vec::new(),
            exposed_loads: Vec::new(),
            phis: Vec::new(),
            budget: None,
        }
    }

    /// Replaces `alloca`, whose [`promotable_type`] is `ty`, and all its uses. It stays if the function cannot
    /// afford its phis.
    pub(crate) fn promote(&mut self, ed: &mut Editor<'_>, alloca: Inst, ty: Type) {
        self.forward_within_blocks(ed, alloca, ty);
        self.phis.clear();
        if !self.exposed_loads.is_empty() {
            if !self.add_join_sites(ed.view()) {
                return;
            }
            self.index_sites();
            self.forward_across_blocks(ed, alloca, ty);
        }
        for &access in &self.accesses {
            if ed.is_placed(access) {
                if let Op::Store(_) = ed.op(access) {
                    self.variables.describe(ed, alloca, ed.operand(access, 0), access);
                }
                ed.erase(access);
            }
        }
        for &phi in &self.phis {
            if let Some(point) = self.variables.has(alloca).then(|| ed.insertion_point(ed.block_of(phi))).flatten() {
                self.variables.describe(ed, alloca, phi.into(), point);
            }
        }
        remove_trivial_phis(ed, &mut self.phis);
        ed.erase(alloca);
    }

    /// Drops the debug declarations of the allocas that are gone.
    pub(crate) fn finish(self, ed: &mut Editor<'_>) {
        self.variables.finish(ed);
    }

    /// Replaces each load that follows a write in its own block, and notes the others and each block's last write.
    fn forward_within_blocks(&mut self, ed: &mut Editor<'_>, alloca: Inst, ty: Type) {
        self.accesses.clear();
        self.accesses.extend(ed.users(alloca));
        self.accesses.sort_with(|&a, &b| {
            let within = || ed.comes_before(b, a).cmp(&ed.comes_before(a, b));
            ed.block_of(a).cmp(&ed.block_of(b)).then_with(within)
        });
        self.sites.clear();
        self.exposed_loads.clear();
        for &access in &self.accesses {
            let block = ed.block_of(access);
            let site = self.sites.last_mut().filter(|site| site.block == block);
            match (ed.op(access), site) {
                (Op::Load(_), _) if !self.tree.is_reachable(block) => ed.replace(access, ed.cx.poison(ty)),
                (Op::Load(_), Some(&mut Site { last_write: Some(write), .. })) => {
                    ed.replace(access, written_value(ed.view(), write, ty));
                }
                (Op::Load(_), _) => self.exposed_loads.push(access),
                _ if !self.tree.is_reachable(block) || ed.intrinsic(access) == Some(Intrinsic::LifetimeEnd) => {}
                (_, Some(site)) => site.last_write = Some(access),
                (_, None) => {
                    self.site_of[block] = self.sites.len() as u32;
                    self.sites.push(Site { block, joins: false, phi: None, last_write: Some(access) });
                }
            }
        }
    }

    fn index_sites(&mut self) {
        self.sites.sort_on(|site| self.tree.subtree(site.block).start);
        self.segments.clear();
        self.segments.push((0, None));
        let mut open = smallvec::SmallVec::<[(usize, usize); 16]>::new();
        let subtrees = self.sites.iter().map(|site| self.tree.subtree(site.block));
        for (index, subtree) in subtrees.chain(std::iter::once(usize::MAX..usize::MAX)).enumerate() {
            while let Some(&(end, _)) = open.last().filter(|outer| outer.0 <= subtree.start) {
                open.pop();
                self.segments.push((end, open.last().map(|outer| outer.1)));
            }
            open.push((subtree.end, index));
            self.segments.push((subtree.start, Some(index)));
        }
    }

    fn forward_across_blocks(&mut self, ed: &mut Editor<'_>, alloca: Inst, ty: Type) {
        for index in 0..self.exposed_loads.len() {
            let load = self.exposed_loads[index];
            let block = ed.block_of(load);
            let value = match self.dominating_site(block) {
                Some(site) if self.sites[site].block == block && self.sites[site].joins => self.phi_at(ed, site, ty),
                _ => match self.tree.parent(block) {
                    Some(parent) => self.value_at_end(ed, parent, ty),
                    None => ed.cx.undef(ty),
                },
            };
            ed.replace(load, value);
        }
        let mut next = 0;
        let mut operands = smallvec::SmallVec::<[Value; 16]>::new();
        while let Some(&phi) = self.phis.get(next) {
            next += 1;
            operands.clear();
            operands.extend(ed.predecessors(ed.block_of(phi)).flat_map(|pred| [pred.into(); 2]));
            operands.reverse();
            for value in operands.iter_mut().step_by(2) {
                *value = self.value_at_end(ed, value.as_block().expect("it holds the origin so far"), ty);
            }
            ed.push_operands(phi, &operands);
            ed.inherit_name(phi, alloca);
        }
    }

    fn dominating_site(&self, block: Block) -> Option<usize> {
        let position = self.tree.subtree(block).start;
        self.segments[self.segments.partition_point(|segment| segment.0 <= position) - 1].1
    }

    fn value_at_end(&mut self, ed: &mut Editor<'_>, block: Block, ty: Type) -> Value {
        if !self.tree.is_reachable(block) {
            return ed.cx.poison(ty);
        }
        let Some(site) = self.dominating_site(block) else { return ed.cx.undef(ty) };
        match self.sites[site].last_write {
            Some(write) => written_value(ed.view(), write, ty),
            None => self.phi_at(ed, site, ty),
        }
    }

    fn phi_at(&mut self, ed: &mut Editor<'_>, site: usize, ty: Type) -> Value {
        let Site { block, phi, .. } = &mut self.sites[site];
        Value::from(*phi.get_or_insert_with(|| {
            let phi = ed.add_phi(*block, ty);
            self.phis.push(phi);
            phi
        }))
    }
}

/// What a store or `lifetime.start` leaves in memory.
fn written_value(f: Function<'_>, write: Inst, ty: Type) -> Value {
    if let Op::Store(_) = f.op(write) { f.operand(write, 0) } else { f.cx.undef(ty) }
}

/// The one value other than itself that a phi merges.
pub(crate) fn sole_incoming(f: Function<'_>, phi: Inst) -> Option<Value> {
    let mut values = f.incoming(phi).map(|entry| entry.0).filter(|&value| value != phi.into());
    values.next().filter(|&first| values.all(|value| value == first))
}

/// Replaces the phis in `work` that merge one value, and those that become so in turn.
fn remove_trivial_phis(ed: &mut Editor<'_>, work: &mut Vec<Inst>) {
    while let Some(phi) = work.pop() {
        if let Some(value) = ed.is_placed(phi).then(|| sole_incoming(ed.view(), phi)).flatten() {
            work.extend(ed.users(phi).filter(|&user| ed.op(user) == Op::Phi));
            ed.replace(phi, value);
        }
    }
}
