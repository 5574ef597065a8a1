//! The members of the family `llvm.coro.*`, and where a module calls them.

use llathe_ir::{
    Attr, AttrKind, BinOp, CallInfo, CallingConvention, Context, Editor, Function, Global, Inst, Intrinsic, Module, Op,
    Type, Value, fold,
};
use rustc_hash::FxHashMap;

use super::{Result, refuse};
use crate::utils::branches::target_for;

/// The attribute that clang 14 writes for `presplitcoroutine`.
pub(super) const OLD_MARK: &[u8] = b"coroutine.presplit";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coro {
    Align,
    Alloc,
    /// `await.suspend.void` and `await.suspend.bool`.
    AwaitSuspend,
    AwaitSuspendHandle,
    Begin,
    Destroy,
    Done,
    End,
    Frame,
    Free,
    Id,
    IsInRamp,
    Noop,
    Promise,
    Resume,
    Save,
    Size,
    SubFnAddr,
    Suspend,
    /// One of another ABI, or of a newer LLVM.
    Other,
}

/// The name, and a letter for the result and each parameter: `v`oid, `b` for `i1`, any `i`nteger, `p`ointer, `t`oken.
const ROWS: &[(&str, &str, Coro)] = &[
    ("align.i32", "i", Coro::Align),
    ("align.i64", "i", Coro::Align),
    ("alloc", "bt", Coro::Alloc),
    ("await.suspend.bool", "bppp", Coro::AwaitSuspend),
    ("await.suspend.handle", "vppp", Coro::AwaitSuspendHandle),
    ("await.suspend.void", "vppp", Coro::AwaitSuspend),
    ("begin", "ptp", Coro::Begin),
    ("destroy", "vp", Coro::Destroy),
    ("done", "bp", Coro::Done),
    ("end", "vpbt", Coro::End),
    // Up to LLVM 21 it says whether it runs outside the ramp.
    ("end", "bpbt", Coro::End),
    ("frame", "p", Coro::Frame),
    ("free", "ptp", Coro::Free),
    ("id", "tippp", Coro::Id),
    ("noop", "p", Coro::Noop),
    ("promise", "ppib", Coro::Promise),
    ("resume", "vp", Coro::Resume),
    ("save", "tp", Coro::Save),
    ("size.i32", "i", Coro::Size),
    ("size.i64", "i", Coro::Size),
    ("subfn.addr", "ppi", Coro::SubFnAddr),
    ("suspend", "itb", Coro::Suspend),
];

/// The intrinsics that a module declares.
pub(super) struct Intrinsics(FxHashMap<Global, Coro>);

impl Intrinsics {
    /// `None` for a module that has nothing to do with coroutines.
    pub(super) fn of(cx: &Context) -> Option<Self> {
        let declared = cx.globals().filter_map(|(id, data)| {
            let stem = cx.bytes(data.name()).strip_prefix(b"llvm.coro.").filter(|_| data.as_function().is_some())?;
            let row = ROWS.iter().find(|row| row.0.as_bytes() == stem && has_signature(cx, data.value_type, row.1));
            Some((id, row.map_or(Coro::Other, |row| row.2)))
        });
        Some(Self(declared.collect())).filter(|it| !it.0.is_empty())
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = Global> {
        self.0.keys().copied()
    }

    pub(super) fn called_by(&self, f: Function<'_>, inst: Inst) -> Option<Coro> {
        let call = f.call(inst)?;
        if call.intrinsic() == Some(Intrinsic::CoroIsInRamp) {
            return Some(if f.op(inst).is_terminator() { Coro::Other } else { Coro::IsInRamp });
        }
        let kind = *self.0.get(&call.callee.as_global()?)?;
        let may_unwind = matches!(kind, Coro::AwaitSuspend | Coro::AwaitSuspendHandle | Coro::Resume | Coro::Destroy);
        let is_plain = matches!(f.op(inst), Op::Call(_)) || may_unwind && matches!(f.op(inst), Op::Invoke(_));
        Some(if call.function().is_some() && is_plain { kind } else { Coro::Other })
    }

    pub(super) fn calls(&self, f: Function<'_>) -> Vec<(Inst, Coro)> {
        f.insts().filter_map(|inst| Some((inst, self.called_by(f, inst)?))).collect()
    }

    /// The functions that call any, in order.
    pub(super) fn callers(&self, module: &Module) -> Vec<Global> {
        let calls_one = |f: &Function<'_>| f.insts().any(|inst| self.called_by(*f, inst).is_some());
        module.definitions().filter(calls_one).map(|f| f.id).collect()
    }
}

fn has_signature(cx: &Context, ty: Type, letters: &str) -> bool {
    let signature = cx.signature(ty);
    let fits = |(letter, &ty): (char, &Type)| match letter {
        'v' => ty == Type::VOID,
        'b' => ty == Type::I1,
        'i' => ty.is_int(),
        'p' => ty == Type::PTR,
        _ => ty == Type::TOKEN,
    };
    let types = [&signature.result].into_iter().chain(&signature.params);
    !signature.variadic && letters.len() == signature.params.len() + 1 && letters.chars().zip(types).all(fits)
}

/// Whether a function is a coroutine that has yet to be split.
pub(super) fn is_presplit(f: Function<'_>) -> bool {
    let is_old_mark = |attr: &Attr| matches!(*attr, Attr::String(key, _) if f.cx.bytes(key) == OLD_MARK);
    f.has_attr(AttrKind::PresplitCoroutine)
        || f.cx.attrs(f.cx.function_attrs(f.cx.global_attrs(f.id))).iter().any(is_old_mark)
}

/// An argument that has to be a constant integer.
pub(super) fn constant_argument(f: Function<'_>, call: Inst, index: usize) -> Result<u64> {
    let number = f.cx.as_u64(f.operand(call, index + 1));
    number.map_or_else(|| refuse(f, call, format!("argument {} has to be a constant", index + 1)), Ok)
}

/// How `.resume` and `.destroy` are called.
pub(super) fn part_call(cx: &Context) -> CallInfo {
    let mut info = CallInfo::new(cx.function_type(Type::VOID, &[Type::PTR], false));
    info.convention = CallingConvention::FAST;
    info
}

/// Replaces an instruction with a constant, and folds the branches on it.
pub(super) fn settle(ed: &mut Editor<'_>, inst: Inst, constant: Value) {
    let mut work = vec![(inst, constant)];
    while let Some((inst, constant)) = work.pop() {
        let users: Vec<Inst> = ed.users(inst).collect();
        ed.replace(inst, constant);
        for user in users {
            if let Some(target) = target_for(ed.view(), user, constant) {
                ed.fold_to_branch(ed.block_of(user), target);
            } else if ed.is_placed(user) && ed.op(user) == Op::Binary(BinOp::Xor) && work.iter().all(|it| it.0 != user)
            {
                // The reader writes the result of an old `coro.end` so.
                let folded =
                    fold::operation(ed.cx, ed.op(user), ed.flags(user), ed.result_type(user), ed.operands(user));
                work.extend(folded.map(|value| (user, value)));
            }
        }
    }
}
