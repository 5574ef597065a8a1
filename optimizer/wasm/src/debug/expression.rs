//! Reads a `DIExpression`.

use std::ops::Range;

use gimli::DwOp;
use gimli::constants::*;
use llathe_ir::{Context, Md, MdNode, MdOperand};

/// An operation of DWARF, with its argument or zero.
pub(crate) type Operation = (DwOp, u64);

/// The operations that are written as they are, and whether each takes an argument.
#[rustfmt::skip]
const KNOWN: &[(DwOp, bool)] = &[
    (DW_OP_deref, false), (DW_OP_plus_uconst, true), (DW_OP_stack_value, false), (DW_OP_constu, true),
    (DW_OP_consts, true), (DW_OP_deref_size, true), (DW_OP_plus, false), (DW_OP_minus, false), (DW_OP_mul, false),
    (DW_OP_div, false), (DW_OP_and, false), (DW_OP_or, false), (DW_OP_xor, false), (DW_OP_not, false),
    (DW_OP_neg, false), (DW_OP_shl, false), (DW_OP_shr, false), (DW_OP_shra, false), (DW_OP_dup, false),
    (DW_OP_swap, false), (DW_OP_over, false), (DW_OP_lit0, false), (DW_OP_eq, false), (DW_OP_ne, false),
];

pub(crate) struct Expression {
    /// `None` if one of them cannot be written.
    pub operations: Option<Vec<Operation>>,
    /// The bits of the variable that it is about, unless it is about all.
    pub fragment: Option<Range<u64>>,
}

impl Expression {
    pub fn read(cx: &Context, node: Md) -> Self {
        let MdNode::Expression(elements) = cx.md(node) else { return Self { operations: None, fragment: None } };
        let is = |word, name: &str| cx.bytes(word) == name.as_bytes();
        let (elements, fragment) = match **elements {
            [ref rest @ .., MdOperand::Word(word), MdOperand::Int(start), MdOperand::Int(len)]
                if is(word, "DW_OP_LLVM_fragment") =>
            {
                (rest, Some(start..start.saturating_add(len)))
            }
            ref all => (all, None),
        };
        let elements = match *elements {
            [MdOperand::Word(word), MdOperand::Int(0), ref rest @ ..] if is(word, "DW_OP_LLVM_arg") => rest,
            _ => elements,
        };
        Self { operations: operations(cx, elements), fragment }
    }
}

fn operations(cx: &Context, elements: &[MdOperand]) -> Option<Vec<Operation>> {
    let (mut elements, mut operations) = (elements.iter(), Vec::new());
    while let Some(&element) = elements.next() {
        let MdOperand::Word(word) = element else { return None };
        let &(op, has_argument) =
            KNOWN.iter().find(|(op, _)| op.static_string().map(str::as_bytes) == Some(cx.bytes(word)))?;
        let argument = match has_argument.then(|| elements.next()) {
            None => 0,
            Some(Some(&MdOperand::Int(number))) => number,
            Some(_) => return None,
        };
        operations.push((op, argument));
    }
    Some(operations)
}
