//! The expressions that say where variables are.

use std::ops::Range;

use gimli::constants::*;
use gimli::write::{AttributeValue, Expression, Location, LocationList};
use llathe_ir::{Md, MdOperand, Sort, Symbol};
use rustc_hash::FxHashMap;

use super::code::Function;
use super::entries::{Entry, UnitWriter};
use super::{Datum, Target};
use crate::code::LinkerGlobal;
use crate::debug::{self, FrameBase, Operand, Operation, Piece, Place};

/// Pushes a global whose index takes four bytes, so that a linker can change it. The number of that form is the same as
/// that of `DW_OP_addr`.
fn push_global(out: &mut Expression, global: LinkerGlobal) {
    out.op(DW_OP_WASM_location);
    out.op_addr(Target::Global(global).address(0));
}

fn push_operations(out: &mut Expression, operations: &[Operation]) {
    for &(op, argument) in operations {
        match op {
            DW_OP_constu => out.op_constu(argument),
            DW_OP_consts => out.op_consts(argument as i64),
            DW_OP_plus_uconst => out.op_plus_uconst(argument),
            DW_OP_deref_size => out.op_deref_size(argument as u8),
            _ => out.op(op),
        }
    }
}

/// Puts a variable together from parts, each with its fragment, in order. `push` writes one, or nothing.
fn compose<T>(parts: impl Iterator<Item = (Option<Range<u64>>, T)>, push: impl Fn(&mut Expression, T)) -> Expression {
    let (mut out, mut done) = (Expression::new(), 0);
    let end_piece = |out: &mut Expression, bits: u64| {
        if bits.is_multiple_of(8) { out.op_piece(bits / 8) } else { out.op_bit_piece(bits, 0) }
    };
    for (fragment, part) in parts {
        match fragment {
            Some(bits) if bits.start >= done && !bits.is_empty() => {
                if bits.start > done {
                    end_piece(&mut out, bits.start - done);
                }
                push(&mut out, part);
                end_piece(&mut out, bits.end - bits.start);
                done = bits.end;
            }
            None if done == 0 => {
                push(&mut out, part);
                break;
            }
            _ => {}
        }
    }
    out
}

impl Function<'_> {
    fn push_piece(self, out: &mut Expression, piece: &Piece) {
        match piece.operand {
            Operand::Local(local, offset) => {
                out.op_wasm_local(local);
                match offset {
                    0 => {}
                    1.. => out.op_plus_uconst(offset as u64),
                    _ => push_operations(out, &[(DW_OP_constu, offset.unsigned_abs()), (DW_OP_minus, 0)]),
                }
            }
            Operand::Frame(offset) => out.op_fbreg(offset),
            // It is a whole value, and too wide for the stack of DWARF.
            Operand::Number(number) if number > u32::MAX.into() => {
                return out.op_implicit_value(number.to_le_bytes().into());
            }
            Operand::Number(number) => out.op_constu(number),
        }
        push_operations(out, &piece.operations);
    }

    fn expression(self, pieces: &[Piece]) -> Option<Expression> {
        let parts = pieces.iter().map(|piece| (piece.fragment.clone(), piece));
        Some(compose(parts, |out, piece| self.push_piece(out, piece))).filter(|out| out.next_index() > 0)
    }
}

impl UnitWriter<'_, '_> {
    pub fn set_frame_base(&mut self, entry: Entry, function: Function) {
        let mut out = Expression::new();
        match function.info.frame_base {
            Some(FrameBase::Local(local)) => out.op_wasm_local(local),
            Some(FrameBase::StackPointer) => push_global(&mut out, LinkerGlobal::StackPointer),
            _ => return,
        }
        out.op(DW_OP_stack_value);
        self.set(entry, DW_AT_frame_base, AttributeValue::Exprloc(out));
    }

    pub fn set_place(&mut self, entry: Entry, place: &Place, function: Function) {
        let value = match place {
            Place::Fixed(pieces) => function.expression(pieces).map(AttributeValue::Exprloc),
            Place::Varying(list) => {
                let pairs = list.iter().filter_map(|(runs, pieces)| {
                    let (bytes, data) = (function.bytes(runs)?, function.expression(pieces)?);
                    Some(Location::OffsetPair { begin: bytes.start.into(), end: bytes.end.into(), data })
                });
                let list: Vec<Location> =
                    [Location::BaseAddress { address: function.address(0) }].into_iter().chain(pairs).collect();
                (list.len() > 1).then(|| AttributeValue::LocationListRef(self.unit.locations.add(LocationList(list))))
            }
        };
        if let Some(value) = value {
            self.set(entry, DW_AT_location, value);
        }
    }

    /// Adds the variables that are in memory or have become constants. One may be in several fragments.
    pub fn add_global_variables(&mut self, listed: &[(Md, Option<Datum>)]) {
        let (mut variables, mut indices) = (Vec::new(), FxHashMap::default());
        for &(node, datum) in listed {
            let (Some(variable), Some(expression)) =
                (self.node(node, self.words.keys.variable), self.node(node, self.words.keys.expression))
            else {
                continue;
            };
            let debug::Expression { operations: Some(operations), fragment } =
                debug::Expression::read(self.cx, expression)
            else {
                continue;
            };
            let is_constant = matches!(operations[..], [(DW_OP_constu | DW_OP_consts, _), (DW_OP_stack_value, _)]);
            // Nobody can ask for what has no name, such as a string literal.
            if (datum.is_some() || is_constant) && self.cx.md_field(variable, Symbol::NAME).is_some() {
                let index = *indices.entry(variable).or_insert_with(|| {
                    variables.push((variable, Vec::new()));
                    variables.len() - 1
                });
                variables[index].1.push((fragment, (datum.filter(|_| !is_constant), operations)));
            }
        }
        for (variable, mut parts) in variables {
            let Some(entry) = self.entry(variable) else { continue };
            if let [(None, (None, operations))] = &parts[..] {
                let value = MdOperand::Value(self.cx.int(llathe_ir::Type::I64, operations[0].1 as i64));
                self.set_constant(entry, DW_AT_const_value, Some(value), self.node(variable, Symbol::TYPE));
                continue;
            }
            parts.sort_on(|(fragment, _)| fragment.as_ref().map(|bits| bits.start));
            let location = compose(parts.into_iter(), |out, (datum, operations)| {
                if let Some(Datum { id, base }) = datum {
                    base.inspect(|&base| push_global(out, base));
                    out.op_addr(Target::Data(id).address(0));
                    base.inspect(|_| out.op(DW_OP_plus));
                }
                push_operations(out, &operations);
            });
            self.set(entry, DW_AT_location, AttributeValue::Exprloc(location));
        }
    }
}
