//! The instructions for exceptions and threads, which come as [`Builtin`]s.

use llathe_ir::{Inst, Sort, Type, Value};

use super::{Selected, Selector, value_type};
use crate::builtin::Builtin;
use crate::code::{Arity, Catch, Exit, Handlers, Op, Tag, opcode};
use crate::ssa::{Kind, Val};
use crate::{Features, ValType};

const ATOMIC_PREFIX: u8 = 0xfe;

impl Selector<'_> {
    pub(super) fn select_builtin(&mut self, builtin: Builtin, args: &[Value], ty: Type) -> Selected {
        let cx = self.cx;
        let number = |index: usize| cx.as_u64(args[index]).expect("it is a constant") as u32;
        Selected::plain(match builtin {
            Builtin::Try => unreachable!("it is not called"),
            Builtin::Throw => {
                let payload = self.get(args[1]).value;
                self.emit(Kind::Write, Op::Throw(Tag::ALL[number(0) as usize]), None, &[payload])
            }
            Builtin::Rethrow if self.module.features.contains(Features::EXNREF) => {
                let exception = self.unpark((ValType::ExnRef, number(0)));
                self.emit(Kind::Write, Op::Plain(opcode::THROW_REF), None, &[exception])
            }
            Builtin::Rethrow => {
                self.parks = true;
                self.emit(Kind::Write, Op::Resume(number(0)), None, &[])
            }
            Builtin::Payload => self.unpark((ValType::I32, 0)),
            Builtin::IsForeign => {
                self.parks = true;
                self.emit(Kind::Read, Op::IsForeign, Some(ValType::I32), &[])
            }
            Builtin::ThreadBase if self.module.has_threads => {
                self.emit(Kind::Read, Op::GetThreadBase, Some(ValType::I32), &[])
            }
            Builtin::ThreadBase => self.number(0, false),
            Builtin::Atomic => {
                let (operands, result) = (self.values(&args[2..]), (ty != Type::VOID).then(|| value_type(ty)));
                // A fence has no operands, and no offset.
                let bytes = [ATOMIC_PREFIX, number(0) as u8, number(1) as u8, 0];
                let bytes = &bytes[..bytes.len() - usize::from(operands.is_empty())];
                let op = self.out.raw_op_with(bytes, Arity::new(operands.len(), result.iter().len()));
                self.emit(Kind::Write, op, result, &operands)
            }
        })
    }

    pub(super) fn unpark(&mut self, (ty, number): (ValType, u32)) -> Val {
        self.parks = true;
        self.emit(Kind::Read, Op::Unpark(ty, number), Some(ty), &[])
    }

    pub(super) fn select_try(&mut self, inst: Inst, normal: u32) -> Exit {
        let number = |case| self.cx.as_u64(case).expect("it is a constant") as u32;
        let mut cases: Vec<(u32, u32)> =
            self.f.cases(inst).map(|(case, to)| (number(case), self.position(to))).collect();
        cases.sort_values();
        self.parks = true;
        Exit::Try(Box::new(Handlers {
            is_legacy: !self.module.features.contains(Features::EXNREF),
            catches: cases.iter().map(|case| Catch::from_number(case.0)).collect(),
            targets: [normal].into_iter().chain(cases.iter().map(|case| case.1)).collect(),
        }))
    }
}
