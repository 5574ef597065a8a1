//! Expands `strcmp` and `strncmp` with a very short constant into comparisons of bytes.

use llathe_ir::{Align, Editor, Inst, IntPredicate, Type};

use crate::analysis::library::{Library, constant_string, declared_name};
use crate::pattern::require;

/// Comparing more bytes than this takes more code than the call is worth.
const MAX_BYTES: usize = 3;

pub(super) fn expand_comparison(ed: &mut Editor<'_>, library: Library<'_>, inst: Inst) -> Option<()> {
    let (f, cx) = (ed.view(), ed.cx);
    let call = f.call(inst)?;
    let limit = match declared_name(cx, call)? {
        b"strcmp" if library.is_called(f, call, "ipp") => usize::MAX,
        b"strncmp" if library.is_called(f, call, "ippz") => cx.as_u64(call.args[2])?.try_into().ok()?,
        _ => return None,
    };
    require(!f.is_for_size())?;
    let (side, text) = (0..2).find_map(|side| Some((side, constant_string(cx, call.args[side])?)))?;
    let bytes: Vec<u8> = text.iter().copied().chain([0]).take(limit.min(MAX_BYTES + 1)).collect();
    require((1..=MAX_BYTES).contains(&bytes.len()))?;
    let pointer = call.args[1 - side];

    // A byte may only be read once those before it are known not to end the string.
    let mut block = ed.block_of(inst);
    let done = ed.split_block(inst);
    let result = ed.add_phi(done, Type::I32);
    ed.erase(ed.terminator(block));
    for (offset, &byte) in bytes.iter().enumerate() {
        let next = (offset + 1 < bytes.len()).then(|| ed.add_block_after(block));
        let mut b = ed.at_end(block).like(inst);
        let address = b.field_address(pointer, offset as u64);
        let loaded = b.load(Type::I8, address, Align::ONE);
        let (found, wanted) = (b.resize(loaded, Type::I32, false), cx.int(Type::I32, byte.into()));
        let difference = if side == 1 { b.sub(found, wanted) } else { b.sub(wanted, found) };
        match next {
            Some(next) => {
                let differs = b.icmp(IntPredicate::Ne, difference, cx.zero(Type::I32));
                b.cond_br(differs, done, next)
            }
            None => b.br(done),
        };
        ed.add_incoming(result, difference, block);
        block = next.unwrap_or(block);
    }
    ed.replace(inst, result);
    Some(())
}
