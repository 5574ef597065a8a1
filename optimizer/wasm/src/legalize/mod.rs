//! Rewrites a body so that each value fits one WebAssembly value and each operation has a direct translation.
//!
//! In legal IR a value is an integer of up to 64 bits, a pointer, a `float`, a `double` or a `<2 x i64>`, which stands
//! for any `v128`. Vectors occur only in loads, stores, phis, selects on a scalar, calls, returns and
//! [`TargetOp`](crate::target_op::TargetOp)s. Parameters, arguments and results are those of the WebAssembly
//! function, and the only intrinsics left are those that [`scan`] lists.
//!
//! One scan finds the illegal instructions, and only those are visited. Each is replaced by simpler operations, which
//! are themselves lowered as they are emitted. So a rule may use any operation on any type that is a step closer to
//! legal, and one rule serves `i7`, `i256` and `<8 x i32>` alike.

mod abi;
mod aggregates;
mod assembly;
mod atomics;
mod build;
mod calls;
mod control;
mod driver;
mod expanded;
mod intrinsics;
mod lowering;
mod memory;
mod named;
mod oversized;
mod parts;
mod references;
mod scalar;
mod scan;
mod shape;
mod simd;
mod vectors;

use llathe_ir::{AttrSet, Context, Editor, Function, Value};

use crate::code::Op;
use crate::{Error, Features, ValType};
pub(crate) use abi::{OWN_RESULTS, features_for, signature};
pub(crate) use control::delete_unreachable;
pub(crate) use scan::{calls_function, intrinsic_name};
pub(crate) use shape::MAX_SCALARS;

/// What instruction selection needs to know about a legal body, beside the body.
#[derive(Default)]
pub(crate) struct Legalized {
    /// The attributes of each parameter, if the parameters have changed.
    param_attrs: Option<Vec<AttrSet>>,
    /// The lanes of each shuffle, which are too long for an instruction's immediate.
    pub shuffles: Vec<[u8; 16]>,
    /// The instructions of inline assembly and those on tables, each with the type of its result.
    pub verbatim: Vec<(Op, Option<ValType>)>,
    /// Whether an atomic operation has become an ordinary one.
    pub assumes_one_thread: bool,
    /// The `alloca` of the stack protector.
    pub canary: Option<llathe_ir::Inst>,
}

impl Legalized {
    /// The attributes of a parameter, by its new position. Calls carry those of their arguments themselves.
    pub fn param_attrs(&self, f: Function<'_>, index: u32) -> AttrSet {
        self.param_attrs.as_ref().map_or_else(|| f.param_attrs(index), |attrs| attrs[index as usize])
    }
}

/// The bits of a vector constant in legal IR.
pub(crate) fn vector_bits(cx: &Context, constant: Value) -> u128 {
    let half = |index| cx.element(constant, index).and_then(|lane| cx.as_u64(lane)).map_or(0, u128::from);
    half(0) | half(1) << 64
}

/// Makes a body legal. After an error the body is of no further use.
pub(crate) fn function(ed: &mut Editor<'_>, features: Features) -> Result<Legalized, Error> {
    let mut illegal = scan::illegal_insts(ed.view());
    if illegal.is_empty() && scan::is_legal_function_type(ed.cx, ed.global().value_type) {
        return Ok(Legalized::default());
    }
    signature(ed.cx, ed.global().value_type, features).map_err(|error| error.at(ed.global().pos))?;
    if control::remove_unwinding(ed, &illegal) {
        illegal = scan::illegal_insts(ed.view());
    }
    if aggregates::copy_as_memory(ed, &illegal) {
        illegal.retain(|&inst| ed.is_placed(inst));
    }
    if oversized::move_to_memory(ed, &illegal) {
        illegal = scan::illegal_insts(ed.view());
    }
    lowering::Lowering::new(ed, features).run(&illegal)
}
