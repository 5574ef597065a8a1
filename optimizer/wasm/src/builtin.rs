//! WebAssembly instructions that the IR has no word for. The early stages write them as calls of these names, which
//! no program can spell, and selection turns those into instructions.

use llathe_ir::{Const, Context, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    /// Not called, but switched on, at the end of a block that holds one call and follows its only predecessor. Each
    /// case is a [`Catch`](crate::code::Catch) with its handler, and the default is where the call returns to. None
    /// of these blocks has a phi.
    Try,
    /// `(tag, payload)`
    Throw,
    /// `(slot)` throws the reference that was caught into that slot.
    Rethrow,
    /// `()` gives the payload that was caught. It comes first in a handler.
    Payload,
    /// `()` gives 1 if the exception that has just been caught has no payload. Only the legacy encoding has it.
    IsForeign,
    /// `(opcode, log2 of the size, operands…)`
    Atomic,
    /// `()` gives the address of the running thread's variables, or null where they are ordinary ones.
    ThreadBase,
}

const NAMES: [(&str, Builtin); 7] = [
    (".try", Builtin::Try),
    (".throw", Builtin::Throw),
    (".rethrow", Builtin::Rethrow),
    (".payload", Builtin::Payload),
    (".is_foreign", Builtin::IsForeign),
    (".atomic", Builtin::Atomic),
    (".thread_base", Builtin::ThreadBase),
];

impl Builtin {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    pub fn value(self, cx: &Context) -> Value {
        cx.external(self.name())
    }

    pub fn of(cx: &Context, value: Value) -> Option<Self> {
        let Const::External(name) = cx.constant(value)? else { return None };
        NAMES.iter().find(|(known, _)| known.as_bytes() == cx.bytes(name)).map(|&(_, builtin)| builtin)
    }
}
