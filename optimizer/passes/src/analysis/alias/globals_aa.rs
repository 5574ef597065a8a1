//! Internal variables whose address is never taken, and which functions may read or write them (`globals-aa`).
//!
//! Only code that names such a variable can reach it. A function's summary covers all that it may call, and unknown
//! code may call any function that is visible outside or has its address taken. Variables share the 128 bits of a
//! summary, which keeps the cost linear and only loses precision.

use cranelift_entity::{EntityRef, SecondaryMap};
use llathe_ir::{AttrKind, Call, Context, Function, Global, ModRef, Module, Op, Use, Value, fold};
use rustc_hash::FxHashSet;

use super::synchronizes;

#[derive(Clone, Copy, Default, PartialEq)]
struct Summary {
    reads: u128,
    writes: u128,
}

fn bit(variable: Global) -> u128 {
    1 << (variable.as_u32() % u128::BITS)
}

/// It stays true while built-in passes work on single functions, since they take no new addresses.
pub(crate) struct GlobalAccesses {
    is_exposed: SecondaryMap<Global, bool>,
    summaries: SecondaryMap<Global, Summary>,
    /// An id that no global has, which stands for all unknown code.
    outside: Global,
}

impl GlobalAccesses {
    pub(crate) fn new(module: &Module) -> Self {
        let cx = &module.cx;
        let outside = Global::new(cx.global_id_bound());
        let mut found = Self { is_exposed: SecondaryMap::new(), summaries: SecondaryMap::new(), outside };
        let mut callers = SecondaryMap::<Global, Vec<Global>>::new();
        let (mut seen, mut exposed) = (FxHashSet::default(), Vec::new());
        for (id, data) in cx.globals() {
            data.operands().for_each(|value| cx.globals_in(value, &mut seen, &mut exposed));
            let is_visible = !data.linkage.is_local() || data.section.is_some() || !module.assembly.is_empty();
            exposed.extend(is_visible.then_some(id));
        }
        for f in module.definitions() {
            if !f.global().is_exact() {
                callers[outside].push(f.id);
            }
            for user in f.insts() {
                let call = f.call(user);
                // What other threads did becomes visible through an atomic operation, as if it had called them.
                let target = match call {
                    Some(call) => found.target(cx, call),
                    None => synchronizes(f.op(user)).then_some(outside),
                };
                target.into_iter().for_each(|target| callers[target].push(f.id));
                let is_direct = call.is_some_and(|call| call.function().is_some());
                for (index, &operand) in f.operands(user).iter().enumerate().skip(is_direct.into()) {
                    if operand.is_const() && !found.note_accesses(f, operand, Use { user, index }) {
                        cx.globals_in(operand, &mut seen, &mut exposed);
                    }
                }
            }
        }
        for id in exposed {
            if !std::mem::replace(&mut found.is_exposed[id], true) {
                callers[id].push(outside);
            }
        }
        let mut work: Vec<Global> = module.definitions().map(|f| f.id).collect();
        while let Some(callee) = work.pop() {
            let inner = found.summaries[callee];
            for &caller in &callers[callee] {
                let old = found.summaries[caller];
                found.summaries[caller] = Summary { reads: old.reads | inner.reads, writes: old.writes | inner.writes };
                work.extend((found.summaries[caller] != old).then_some(caller));
            }
        }
        found
    }

    /// The variable that `base` is, if no pointer but those visibly computed from it can reach it.
    pub(super) fn hidden_variable(&self, cx: &Context, base: Value) -> Option<Global> {
        base.as_global()
            .filter(|&id| id < self.outside && !self.is_exposed[id] && cx.global(id).as_variable().is_some())
    }

    /// What the code that `call` runs may do to a hidden variable, apart from using its arguments.
    pub(super) fn access_by(&self, cx: &Context, call: Call<'_>, variable: Global) -> ModRef {
        let summary = self.target(cx, call).map(|id| self.summaries[id]).unwrap_or_default();
        let mut access = ModRef::empty();
        access.set(ModRef::READ, summary.reads & bit(variable) != 0);
        access.set(ModRef::WRITE, summary.writes & bit(variable) != 0);
        access
    }

    /// Whose summary says what `call` does. There is none for code that cannot come back into the module.
    fn target(&self, cx: &Context, call: Call<'_>) -> Option<Global> {
        let defined = call.function().filter(|&id| id < self.outside && !cx.global(id).is_declaration());
        let stays_outside = || {
            call.intrinsic().is_some()
                || call.has_attr(AttrKind::NoCallback)
                    && call.has_attr(AttrKind::NoSync)
                    && !call.has_attr(AttrKind::ReturnsTwice)
        };
        defined.or_else(|| (!stays_outside()).then_some(self.outside))
    }

    /// Adds what `f` does through one mention of a constant. False unless it is a variable that is only accessed.
    fn note_accesses(&mut self, f: Function<'_>, constant: Value, site: Use) -> bool {
        let variable =
            f.type_of(constant).is_ptr().then(|| fold::split_address(f.cx, constant).0.as_global()).flatten();
        let Some(variable) = variable.filter(|&id| f.cx.global(id).as_variable().is_some()) else { return false };
        let mut work: smallvec::SmallVec<[Use; 8]> = smallvec::smallvec![site];
        while let Some(Use { user, index }) = work.pop() {
            let access = match (f.op(user), f.intrinsic(user)) {
                (Op::Gep(_), _) if index == 0 => {
                    work.extend(f.uses(user));
                    continue;
                }
                (Op::Load(access), _) if access.is_plain() => ModRef::READ,
                (Op::Store(access), _) if access.is_plain() && index == 1 => ModRef::WRITE,
                (_, Some(id)) if id.is_transfer() && index == 2 => ModRef::READ,
                (_, Some(id)) if (id.is_transfer() || id.is_fill()) && index == 1 => ModRef::WRITE,
                _ => return false,
            };
            let summary = &mut self.summaries[f.id];
            *if access == ModRef::READ { &mut summary.reads } else { &mut summary.writes } |= bit(variable);
        }
        true
    }
}
