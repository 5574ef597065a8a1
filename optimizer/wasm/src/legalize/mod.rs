//! Rewrites a body so that each value fits one WebAssembly value and each operation has a direct translation.
//!
//! In legal IR a value is an integer of up to 64 bits, a pointer, a `float`, a `double` or a `<2 x i64>`, which stands
//! for any `v128`. Vectors occur only in loads, stores, phis, selects on a scalar, calls, returns and
//! [`Op::Target`](llathe_ir::Op::Target) instructions. Parameters, arguments and results are those of the WebAssembly
//! function, and the only intrinsics left are those that [`scan`] lists.

mod abi;
mod shape;

use llathe_ir::{AttrSet, Context, Editor, Function, Value};

use crate::{Error, Features};
pub(crate) use abi::signature;

/// What instruction selection needs to know about a legal body, beside the body.
#[derive(Default)]
pub(crate) struct Legalized {
    /// The attributes of each parameter, if the parameters have changed.
    param_attrs: Option<Vec<AttrSet>>,
    /// The lanes of each shuffle, which are too long for an instruction's immediate.
    shuffles: Vec<[u8; 16]>,
}

impl Legalized {
    /// The attributes of a parameter, by its new position. Calls carry those of their arguments themselves.
    pub fn param_attrs(&self, f: Function<'_>, index: u32) -> AttrSet {
        self.param_attrs.as_ref().map_or_else(|| f.param_attrs(index), |attrs| attrs[index as usize])
    }

    /// Appends the bytes of an `Op::Target`. The upper bits of its narrow integer operands do not matter, and its
    /// result is never a narrow integer.
    pub fn encode(&self, opcode: u16, immediate: u32, out: &mut Vec<u8>) {
        out.push(0xfd);
        match opcode {
            ..0x80 => out.push(opcode as u8),
            _ => out.extend([opcode as u8 | 0x80, (opcode >> 7) as u8]),
        }
        match opcode {
            0x0d => out.extend(self.shuffles[immediate as usize]),
            0x15..=0x22 => out.push(immediate as u8),
            _ => {}
        }
    }
}

/// The bits of a vector constant in legal IR.
pub(crate) fn vector_bits(cx: &Context, constant: Value) -> u128 {
    let half = |index| cx.element(constant, index).and_then(|lane| cx.as_u64(lane)).map_or(0, u128::from);
    half(0) | half(1) << 64
}

/// Makes a body legal. After an error the body is of no further use.
pub(crate) fn function(ed: &mut Editor<'_>, features: Features) -> Result<Legalized, Error> {
    signature(ed.cx, ed.global().value_type, features)?;
    Ok(Legalized::default())
}
