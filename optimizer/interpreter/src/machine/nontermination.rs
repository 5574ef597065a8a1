//! Proves that a run never ends.
//!
//! Running long shows nothing, as a slow function may be right. But one that comes back to an instruction without
//! having returned, with the same registers and memory, will do so for ever. What differs from visit to visit, such as
//! an induction variable, is made unknown: if no branch then depends on it, the run comes back whatever its value.

use std::collections::BTreeMap;
use std::rc::Rc;

use llathe_ir::{AttrKind, Function, Global, Inst, Op};
use llathe_libc::{Result, Stop, StopKind};
use rustc_hash::FxHashSet;

use super::{Ending, Frame, Machine};
use crate::Limits;
use crate::memory::{Cell, Object, Objects, State};
use crate::value::{Provenance, Val, Word};

/// The steps in which the loop or recursion is looked for, and those that the proof may take after that.
const WATCHED_STEPS: u64 = 10_000;
const PROOF_STEPS: u64 = 50_000;
/// For how many visits the run is followed as it is, which finds the cycles of narrow induction variables.
const EXACT_VISITS: usize = 1100;

/// An instruction that the run keeps coming back to.
#[derive(Clone, Copy)]
struct Anchor {
    function: Global,
    inst: Inst,
}

/// All that the running function can see.
struct View {
    registers: Vec<Val>,
    objects: Objects,
    /// Later objects can be reached only through a pointer that has changed, and so is unknown.
    next_object: u32,
}

impl<'m> Machine<'m> {
    /// Runs a function for longer than `patience` only to prove that it never ends, which is then the error. There
    /// is no ending if it neither ends nor is proved not to.
    pub fn run_suspect(&mut self, f: Function<'m>, args: &[Val], patience: Limits) -> Result<Option<Ending>> {
        self.limits.steps = patience.steps + WATCHED_STEPS + PROOF_STEPS;
        self.limits.depth = usize::MAX;
        self.enter(f, args)?;
        while self.steps <= patience.steps && self.frames.len() <= patience.depth {
            if let Some(ending) = self.step(0)? {
                return Ok(Some(ending));
            }
        }
        let (end, start_depth) = (self.steps + WATCHED_STEPS, self.frames.len());
        let (mut floor, mut visits) = (start_depth, BTreeMap::<u32, (usize, Inst)>::new());
        while self.steps < end {
            if let Some(ending) = self.step(0)? {
                return Ok(Some(ending));
            } else if self.frames.len() < floor {
                (floor, visits) = (self.frames.len(), BTreeMap::new());
            } else if self.frames.len() == floor {
                let inst = self.frame().inst;
                visits.entry(inst.as_u32()).or_insert((0, inst)).0 += 1;
            }
        }
        // The instruction that repeats least often is in the outermost loop.
        let looping = visits.into_values().filter(|visited| visited.0 > 1).min_by_key(|visited| visited.0);
        let Frame { f, inst, .. } = self.frames[if looping.is_some() { floor - 1 } else { self.frames.len() / 2 }];
        let anchor = Anchor { function: f.id, inst: looping.map_or(f.first_non_phi(f.entry()), |visited| visited.1) };
        if has_no_exit(f, inst) || self.always_comes_back(anchor).is_some() {
            return Err(Stop::new(
                StopKind::Differs,
                format!("never ends: @{} loops for ever", f.cx.global_label(f.id)),
            ));
        }
        Ok(None)
    }

    fn always_comes_back(&mut self, anchor: Anchor) -> Option<()> {
        self.next_visit(anchor, 1)?;
        let (first, mut wide, calls) = (self.view(), self.view(), self.trace.as_ref()?.calls_made());
        let end = self.steps + PROOF_STEPS / 2;
        for visit in 0.. {
            let is_exact = !self.is_generalized && visit < EXACT_VISITS && self.steps < end;
            if !is_exact {
                self.is_generalized = true;
                let start = self.frame().params;
                self.registers[start..start + wide.registers.len()].clone_from_slice(&wide.registers);
                self.objects.extend(wide.objects.iter().map(|(&id, object)| (id, Rc::clone(object))));
            }
            self.next_visit(anchor, self.frames.len())?;
            let has_grown = self.widen(&mut wide)?;
            if self.trace.as_ref()?.calls_made() != calls {
                break;
            } else if if is_exact { self.repeats(&first) } else { !has_grown } {
                return Some(());
            }
        }
        None
    }

    /// Runs to the anchor, unless that leaves fewer than `depth` frames.
    fn next_visit(&mut self, anchor: Anchor, depth: usize) -> Option<()> {
        while self.step(0).ok()?.is_none() && self.frames.len() >= depth {
            if self.frame().inst == anchor.inst && self.frame().f.id == anchor.function {
                return Some(());
            }
        }
        None
    }

    fn own_registers(&self) -> &[Val] {
        let Frame { f, params, results, .. } = self.frame();
        &self.registers[*params..results + f.inst_id_bound()]
    }

    fn view(&self) -> View {
        View { registers: self.own_registers().to_vec(), objects: self.objects.clone(), next_object: self.next_object }
    }

    fn repeats(&mut self, view: &View) -> bool {
        let mut copy = View { registers: view.registers.clone(), objects: view.objects.clone(), ..*view };
        self.own_registers() == view.registers && self.widen(&mut copy) == Some(false)
    }

    /// Makes `view` stand for the present state too, and says whether it had to change.
    fn widen(&mut self, view: &mut View) -> Option<bool> {
        let (mut has_grown, mut work) = (false, view.registers.len() + self.objects.len());
        for (old, new) in view.registers.iter_mut().zip(self.own_registers()) {
            let both = join(old, new);
            has_grown |= both != *old;
            *old = both;
        }
        for (&id, new) in self.objects.iter().filter(|(id, _)| id.0 < view.next_object) {
            let old = view.objects.get(&id).or_else(|| self.world.object(id))?;
            if Rc::ptr_eq(old, new) {
                continue;
            } else if (old.lifetime, old.fill) != (new.lifetime, new.fill) {
                return None;
            }
            let mut both = Object::clone(old);
            for offset in old.written().chain(new.written()).flatten() {
                let cell = join_cells(both.get(offset), new.get(offset));
                if cell != both.get(offset) {
                    has_grown = true;
                    both.set(offset, &[cell]);
                }
                work += 1;
            }
            view.objects.insert(id, Rc::new(both));
        }
        self.spend(work as u64 / 16).ok().map(|()| has_grown)
    }
}

/// A value that stands for both. Poison stands for any, as nothing can be decided by it.
fn join(a: &Val, b: &Val) -> Val {
    match (a, b) {
        _ if a == b => a.clone(),
        (Val::List(a), Val::List(b)) if a.len() == b.len() => {
            Val::List(a.iter().zip(&**b).map(|(a, b)| join(a, b)).collect())
        }
        (Val::Word(a), Val::Word(b)) if a.shape() == b.shape() => {
            if a.provenance != Provenance::NONE || b.provenance != Provenance::NONE {
                return Word::unknown(a.shape(), true).into();
            }
            let differing = &(&a.bits ^ &b.bits) | &(&a.mask() | &b.mask());
            Word::new(a.class, a.bits.clone()).with_unknown(&differing, true).into()
        }
        _ => Val::Poison,
    }
}

fn join_cells(a: Cell, b: Cell) -> Cell {
    let unknown = match (a.state, b.state) {
        _ if a == b => return a,
        (State::Poison, _) | (_, State::Poison) => return Cell::POISON,
        (State::Plain | State::Frozen, State::Plain | State::Frozen) => a.bits ^ b.bits | a.unknown | b.unknown,
        _ => 0xff,
    };
    Cell { state: State::Frozen, unknown, ..Cell::byte(a.bits & !unknown) }
}

/// Whether no path from `inst` leads out of the function.
fn has_no_exit(f: Function<'_>, inst: Inst) -> bool {
    let stays = |inst| match f.call(inst) {
        Some(call) => call.has_attr(AttrKind::WillReturn) && call.has_attr(AttrKind::NoUnwind),
        None => !matches!(f.op(inst), Op::Ret | Op::Resume),
    };
    let mut work = vec![f.block_of(inst)];
    let mut seen: FxHashSet<_> = work.iter().copied().collect();
    while let Some(block) = work.pop() {
        if !f.block_insts(block).all(stays) {
            return false;
        }
        work.extend(f.successors(block).filter(|&next| seen.insert(next)));
    }
    true
}
