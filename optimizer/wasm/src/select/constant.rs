//! Constants as instructions.

use llathe_ir::{Const, Global, Type, Value};

use super::{Extension, Operation, Selected, Selector, UpperBits, integer_type, width};
use crate::ValType;
use crate::code::{Op, opcode};
use crate::module::{MAX_EXPRESSION_DEPTH, Target};
use crate::ssa::{Kind, Val};
use crate::types::is_reference;

impl Selector<'_> {
    pub(super) fn constant(&mut self, op: Op, ty: ValType) -> Val {
        self.out.share(Kind::Cheap, op, ty, &[])
    }

    pub(super) fn number(&mut self, number: i64, wide: bool) -> Val {
        self.constant(if wide { Op::I64(number) } else { Op::I32(number as i32) }, integer_type(wide))
    }

    pub(super) fn select_number(&mut self, number: i64, wide: bool) -> Selected {
        let number = if wide { number } else { (number as i32).into() };
        Selected::new(self.number(number, wide), UpperBits::of_number(number).within(wide))
    }

    /// The number that a selected value is.
    pub(super) fn as_number(&self, value: Val) -> Option<i64> {
        match self.out.inst(value).op {
            Op::I32(number) => Some(number.into()),
            Op::I64(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn float(&mut self, number: f64, double: bool) -> Val {
        if double {
            self.constant(Op::F64(number.to_bits()), ValType::F64)
        } else {
            self.constant(Op::F32((number as f32).to_bits()), ValType::F32)
        }
    }

    pub(super) fn zero(&mut self, ty: ValType) -> Val {
        match ty {
            ValType::I32 | ValType::I64 => self.number(0, ty == ValType::I64),
            ValType::F32 | ValType::F64 => self.float(0.0, ty == ValType::F64),
            ValType::V128 => self.vector([0; 16]),
            _ => self.constant(Op::Typed(opcode::REF_NULL, ty), ty),
        }
    }

    /// A vector whose bytes repeat is a splat, which takes a third of the room.
    pub(super) fn vector(&mut self, bytes: [u8; 16]) -> Val {
        let repeats = |&log2: &u8| bytes[1 << log2..] == bytes[..16 - (1 << log2)];
        // Bytes are the slowest lanes to fill, so zeros and ones use a wider one.
        let is_short = |&log2: &u8| log2 != 2 || matches!(bytes[0], 0 | 0xff) && repeats(&0);
        let Some(log2) = [2, 0, 1].into_iter().filter(is_short).chain([2, 3]).find(repeats) else {
            return self.whole_vector(bytes);
        };
        let lane = self.number(Extension::Sign.apply(u128::from_le_bytes(bytes) as i64, 8 << log2), log2 == 3);
        self.splat(lane, log2)
    }

    fn whole_vector(&mut self, bytes: [u8; 16]) -> Val {
        let op = self.out.vector_op(opcode::simd::CONST, bytes);
        self.constant(op, ValType::V128)
    }

    /// A vector with an integer of `1 << log2` bytes in every lane.
    pub(super) fn splat(&mut self, lane: Val, log2: u8) -> Val {
        self.shared(opcode::simd::SPLAT.of(8 << log2), &[lane])
    }

    pub(super) fn select_constant(&mut self, value: Value) -> Selected {
        let ty = self.f.type_of(value);
        if let Some(number) = self.cx.as_i64(value) {
            // A negative number is shorter than its low bits alone.
            return self.select_number(if ty == Type::I1 { number & 1 } else { number }, width(ty) > 32);
        }
        match self.cx.constant(value) {
            Some(Const::Zero | Const::Undef | Const::Poison) => {
                Selected::new(self.zero(ValType::of(ty)), UpperBits::of_number(0))
            }
            Some(Const::Global(_)) if is_reference(ty) => {
                self.fail(ty, "a global cannot lie in the address space of references")
            }
            Some(Const::Float(bits)) if ty == Type::FLOAT => {
                Selected::plain(self.constant(Op::F32(bits as u32), ValType::F32))
            }
            Some(Const::Float(bits)) => Selected::plain(self.constant(Op::F64(bits as u64), ValType::F64)),
            Some(Const::Global(id) | Const::DsoLocalEquivalent(id) | Const::NoCfi(id)) => self.select_global(id),
            Some(Const::BlockAddress(function, label)) => {
                self.select_number(self.module.label(function, label).into(), false)
            }
            Some(Const::Expr(expr)) if self.nesting < MAX_EXPRESSION_DEPTH && width(ty) <= 64 => {
                self.nesting += 1;
                let selected =
                    self.select_operation(Operation { op: expr.op, flags: expr.flags, ty, operands: &expr.operands });
                self.nesting -= 1;
                selected
            }
            Some(Const::Aggregate(_) | Const::Splat(_)) if ty.is_vector() => {
                let bytes = crate::legalize::vector_bits(self.cx, value).to_le_bytes();
                // The program's own constants stay constants, as `wasm_i8x16_const_splat` promises.
                let is_small = self.f.is_for_size();
                Selected::plain(if is_small || bytes == [0; 16] {
                    self.vector(bytes)
                } else {
                    self.whole_vector(bytes)
                })
            }
            _ => self.fail(ty, "this constant cannot be compiled for wasm32"),
        }
    }

    fn select_global(&mut self, id: Global) -> Selected {
        let op = match self.module.target(id) {
            Target::Function(_) => Op::FunctionPointer(id.as_u32()),
            Target::Data if self.module.is_per_thread(self.cx, id) => {
                let base = self.emit(Kind::Read, Op::GET_THREAD_BASE, Some(ValType::I32), &[]);
                let offset = self.constant(Op::ThreadOffset(id.as_u32()), ValType::I32);
                return Selected::plain(self.pure(opcode::ADD.0, &[base, offset]));
            }
            Target::Data => Op::Address(id.as_u32(), 0),
            Target::Storage(_) => {
                let name = self.cx.global_name(id);
                return self.fail(Type::PTR, format!("@{name} is a WebAssembly global or table, and has no address"));
            }
            Target::Unusable(why) => return self.fail(Type::PTR, why.as_str()),
        };
        Selected::plain(self.constant(op, ValType::I32))
    }
}
