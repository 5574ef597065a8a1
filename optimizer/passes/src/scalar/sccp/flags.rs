//! Adds the flags that the ranges of an instruction's operands justify, once constants have been put in.
//!
//! They let later steps fold an offset into an access, and drop a mask or an extension.

use llathe_ir::{BinOp, CastOp, Editor, Flags, Function, Op};

use crate::analysis::known_bits::{is_non_negative, range, range_extremes};
use crate::pattern::{Node, no_wrap};

pub(crate) fn strengthen(ed: &mut Editor<'_>) {
    let f = ed.view();
    let stronger = |inst| Some((inst, justified(f, &Node::new(&f, inst)))).filter(|(_, flags)| !flags.is_empty());
    for (inst, flags) in f
        .insts()
        .filter(|&inst| matches!(f.op(inst), Op::Binary(_) | Op::Cast(_) | Op::Gep(_)))
        .filter_map(stronger)
        .collect::<Vec<_>>()
    {
        ed.set_flags(inst, ed.flags(inst) | flags);
    }
}

/// The flags that `n` lacks and can never break.
fn justified(f: Function<'_>, n: &Node) -> Flags {
    let wrap_flags = |holds: &dyn Fn(bool) -> bool| {
        [false, true].into_iter().filter(|&signed| !n.has(no_wrap(signed)) && holds(signed)).map(no_wrap).collect()
    };
    let non_negative = |&value| is_non_negative(f, value);
    match n.op {
        Op::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl)) => {
            let ranges = (!n.has(Flags::NSW | Flags::NUW)).then(|| Some((range(f, n.a)?, range(f, n.b)?))).flatten();
            wrap_flags(&|signed| ranges.is_some_and(|(lhs, rhs)| lhs.never_overflows(op, signed, rhs)))
        }
        Op::Cast(CastOp::Trunc) => wrap_flags(&|signed| {
            let narrow = f.cx.scalar_type(n.ty).int_width().zip(range_extremes(f, n.a, signed));
            narrow.is_some_and(|(width, ends)| ends.iter().all(|end| end.fits(width, signed)))
        }),
        Op::Cast(CastOp::ZExt | CastOp::UiToFp) if !n.has(Flags::NNEG) && non_negative(&n.a) => Flags::NNEG,
        // Steps forward that do not wrap as signed offsets do not wrap as unsigned ones.
        Op::Gep(_) if n.has(Flags::NUSW) && !n.has(Flags::NUW) && f.operands(n.inst)[1..].iter().all(non_negative) => {
            Flags::NUW
        }
        _ => Flags::empty(),
    }
}
