//! The instructions on references and tables, for their intrinsics and for inline assembly.

use llathe_ir::{Global, Type, Value};

use super::lowering::Lowering;
use crate::ValType;
use crate::code::Op;
use crate::code::opcode::{self, Opcode};
use crate::module::Storage;
use crate::target_op::TargetOp;
use crate::types::{EXTERNREF, FUNCREF, is_reference};

impl Lowering<'_, '_> {
    /// The legal type that fills a value of WebAssembly.
    pub fn full_type(&self, ty: ValType) -> Type {
        match ty {
            ValType::I32 => Type::I32,
            ValType::I64 => Type::I64,
            ValType::F32 => Type::FLOAT,
            ValType::F64 => Type::DOUBLE,
            ValType::V128 => self.register,
            ValType::FuncRef => FUNCREF,
            ValType::ExternRef | ValType::ExnRef => EXTERNREF,
        }
    }

    /// Emits an instruction that selection takes as it is.
    pub fn verbatim(&self, op: Op, result: Option<ValType>, operands: &[Value]) -> Value {
        let index = self.output.borrow().verbatim.len() as u32;
        self.output.borrow_mut().verbatim.push((op, result));
        let ty = result.map_or(Type::VOID, |ty| self.full_type(ty));
        self.emit_legal(TargetOp::Verbatim(index).into(), ty, operands)
    }

    /// `None` if the arguments are not those of the instruction. Its tables come first.
    pub fn reference_intrinsic(&self, opcode: Opcode, ty: Type, args: &[Value]) -> Option<Value> {
        match (opcode, args) {
            (opcode::REF_NULL, []) if is_reference(ty) => Some(self.cx.zero(ty)),
            (opcode::REF_IS_NULL, &[value]) if is_reference(self.type_of(value)) => {
                Some(self.emit_legal(TargetOp::Instruction(opcode, 0).into(), Type::I32, args))
            }
            _ => {
                let (tables, operands) = args.split_at_checked(args.len().checked_sub(opcode.pops())?)?;
                let Some(tables) = tables.iter().map(|table| table.as_global()).collect::<Option<Vec<_>>>() else {
                    return Some(self.fail(ty, format!("a table has no address, so `{opcode}` has to name it")));
                };
                self.table_instruction(opcode, &tables, operands)
            }
        }
    }

    /// `None` if the tables or operands are not those of the instruction.
    pub fn table_instruction(&self, opcode: Opcode, tables: &[Global], operands: &[Value]) -> Option<Value> {
        use ValType::I32;
        let table = |&id: &Global| match Storage::of(self.cx, id, self.features)?.ok()? {
            Storage::Table(table, element) => Some((table, element)),
            _ => None,
        };
        let tables: Vec<_> = tables.iter().map(table).collect::<Option<_>>()?;
        let (op, element) = match tables[..] {
            [(to, element), (from, other)] if opcode == opcode::TABLE_COPY && element == other => {
                (Op::TableCopy(to, from), element)
            }
            [(table, element)] if opcode != opcode::TABLE_COPY => (Op::Table(opcode, table), element),
            _ => return None,
        };
        let (params, result): (&[ValType], _) = match opcode {
            opcode::TABLE_GET => (&[I32], Some(element)),
            opcode::TABLE_SET => (&[I32, element], None),
            opcode::TABLE_SIZE => (&[], Some(I32)),
            opcode::TABLE_GROW => (&[element, I32], Some(I32)),
            opcode::TABLE_FILL => (&[I32, element, I32], None),
            opcode::TABLE_COPY => (&[I32; 3], None),
            _ => return None,
        };
        let fits = operands.iter().map(|&it| self.type_of(it)).eq(params.iter().map(|&ty| self.full_type(ty)));
        fits.then(|| self.verbatim(op, result, operands))
    }
}
