//! What the module does with the address of each global.

use llathe_ir::{Executor, Function, Global, Inst, Module, Op, Use, fold};
use rustc_hash::FxHashSet;

use crate::analysis::call_sites::Site;

/// How many uses are followed from one mention of a global.
const MAX_USES: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Usage {
    /// Whether the address gets somewhere that is not followed. If so, the rest is incomplete.
    pub escapes: bool,
    pub is_compared: bool,
    /// Whether it meets another pointer in a phi or `select`, so that a write may be to something else.
    pub is_merged: bool,
    pub reads: Vec<Site>,
    pub writes: Vec<Site>,
}

enum Event {
    Escapes,
    Compared,
    Merged,
    Read(Inst),
    Written(Inst),
}

pub(super) fn of_module(module: &Module, executor: &dyn Executor) -> Vec<(Global, Usage)> {
    let cx = &module.cx;
    let mut all = vec![Usage::default(); cx.global_id_bound()];
    let (mut seen, mut stored) = (FxHashSet::default(), Vec::new());
    cx.globals().flat_map(|entry| entry.1.operands()).for_each(|value| cx.globals_in(value, &mut seen, &mut stored));
    stored.into_iter().for_each(|id| all[id.as_u32() as usize].escapes = true);
    let functions: Vec<_> = module.definitions().collect();
    for (f, events) in functions.iter().zip(executor.map(&functions, |&f| events(f))) {
        for (id, event) in events {
            let usage = &mut all[id.as_u32() as usize];
            match event {
                Event::Escapes => usage.escapes = true,
                Event::Compared => usage.is_compared = true,
                Event::Merged => usage.is_merged = true,
                Event::Read(inst) => usage.reads.push(Site { caller: f.id, inst }),
                Event::Written(inst) => usage.writes.push(Site { caller: f.id, inst }),
            }
        }
    }
    cx.globals().map(|(id, _)| (id, std::mem::take(&mut all[id.as_u32() as usize]))).collect()
}

fn events(f: Function<'_>) -> Vec<(Global, Event)> {
    let (mut events, mut seen, mut inside) = (Vec::new(), FxHashSet::default(), Vec::new());
    for user in f.insts() {
        for (index, &operand) in f.operands(user).iter().enumerate().filter(|entry| entry.1.is_const()) {
            let base = if f.cx.as_expr(operand).is_some() { fold::split_address(f.cx, operand).0 } else { operand };
            match base.as_global() {
                Some(id) => follow(f, Use { user, index }, &mut |event| events.push((id, event))),
                None => f.cx.globals_in(operand, &mut seen, &mut inside),
            }
        }
    }
    events.extend(inside.into_iter().map(|id| (id, Event::Escapes)));
    events
}

/// Reports what one use of a global, and the pointers computed from it, do.
fn follow(f: Function<'_>, first: Use, report: &mut dyn FnMut(Event)) {
    let (mut work, mut seen) = (smallvec::SmallVec::<[Use; 8]>::from_elem(first, 1), FxHashSet::default());
    for _ in 0..MAX_USES {
        let Some(Use { user, index }) = work.pop() else { return };
        let bulk = f.intrinsic(user).filter(|id| id.is_transfer() || id.is_fill());
        match f.op(user) {
            Op::Load(access) if access.is_plain() => report(Event::Read(user)),
            Op::Store(access) if access.is_plain() && index == 1 => report(Event::Written(user)),
            Op::ICmp(_) => report(Event::Compared),
            op @ (Op::Gep(_) | Op::Phi | Op::Select) if f.result_type(user).is_ptr() => {
                if !matches!(op, Op::Gep(_)) {
                    report(Event::Merged);
                }
                if seen.insert(user) {
                    work.extend(f.uses(user).take(MAX_USES));
                }
            }
            Op::Call(_) if bulk.is_some() && f.call(user).is_some_and(|call| !call.is_volatile()) && index <= 2 => {
                report(if index == 1 { Event::Written(user) } else { Event::Read(user) });
            }
            Op::Call(_) | Op::Invoke(_) if index == 0 && f.call(user).is_some_and(|call| call.function().is_some()) => {
            }
            _ => break,
        }
    }
    report(Event::Escapes);
}
