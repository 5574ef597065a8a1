//! Makes the code of an object position-independent, as the tool conventions on dynamic linking describe it.
//!
//! Selection has kept addresses out of the offsets of accesses, so each is an `i32.const`. That becomes an offset from a
//! base if the symbol is sure to be in the same library, and else an entry of the global offset table.

use crate::code::{Body, Fixup, FixupKind, LinkerGlobal, Op, opcode};
use crate::output::{Binding, Content, Lowered, Symbol};

/// Only Emscripten's loader lets libraries share thread-local variables.
pub(super) fn rewrite(lowered: &mut Lowered, shares_thread_locals: bool) {
    let is_near: Vec<bool> = (lowered.symbols.iter())
        .map(|symbol| is_in_same_library(symbol) || symbol.per_thread && !shares_thread_locals)
        .collect();
    for symbol in &mut lowered.symbols {
        if let Content::Function(function) = &mut symbol.content
            && let Some(body) = &mut function.body
        {
            let (bytes, fixups) = (std::mem::take(&mut body.bytes), std::mem::take(&mut body.fixups));
            let mut done = 0;
            for fixup in fixups {
                body.bytes.extend_from_slice(&bytes[done..fixup.offset as usize]);
                done = fixup.offset as usize;
                write_number(body, fixup, &is_near);
            }
            body.bytes.extend_from_slice(&bytes[done..]);
        }
    }
    lowered.is_pic_object = true;
}

/// A weak symbol that nothing defines is null, which is no offset from any base.
fn is_in_same_library(symbol: &Symbol) -> bool {
    match symbol.binding {
        Binding::Local => true,
        Binding::Global => symbol.is_dso_local,
        Binding::Weak => symbol.is_dso_local && symbol.is_defined(),
    }
}

/// Goes on from the opcode that `fixup` belongs to.
fn write_number(body: &mut Body, Fixup { kind, target, addend, .. }: Fixup, is_near: &[bool]) {
    let (add, get) = (Op::Plain(opcode::ADD.0), |global| Op::Linker(opcode::GLOBAL_GET, global));
    let rest: &[Op] = match kind {
        FixupKind::Address | FixupKind::Slot | FixupKind::ThreadOffset if !is_near[target as usize] => {
            body.bytes.pop();
            body.bytes.extend(opcode::GLOBAL_GET.bytes());
            body.fixup(FixupKind::GotEntry, target, 0);
            match (kind, addend) {
                (FixupKind::ThreadOffset, _) => &[Op::GET_THREAD_BASE, Op::Plain(opcode::SUB.0)],
                (_, 0) => &[],
                _ => &[Op::I32(addend), add],
            }
        }
        FixupKind::Address => {
            body.fixup(FixupKind::RelativeAddress, target, addend);
            &[get(LinkerGlobal::MemoryBase), add]
        }
        FixupKind::Slot => {
            body.fixup(FixupKind::RelativeSlot, target, 0);
            &[get(LinkerGlobal::TableBase), add]
        }
        _ => return body.fixup(kind, target, addend),
    };
    rest.iter().for_each(|&op| body.write(op, &[]));
}
