//! Calls, and the intrinsics that are left after legalization.

use llathe_ir::{Call, Const, Inst, Intrinsic, Symbol, Type};
use smallvec::SmallVec;

use super::{Extension, Selected, Selector, UpperBits, width};
use crate::code::{Arity, CALL_TABLE, FUNCTION_TABLE, Op, SymbolId, TableId, opcode};
use crate::module::{MOST_PARAMETERS, Target};
use crate::ssa::{Kind, Val};
use crate::{Features, Signature, ValType};

#[derive(Clone, Copy)]
enum Callee {
    Symbol(SymbolId),
    /// The last argument, with this one of the body's signatures.
    Table(u32, TableId),
}

impl Selector<'_> {
    pub(super) fn select_call(&mut self, inst: Inst) -> Option<Selected> {
        let f = self.f;
        let (call, ty) = (f.call(inst)?, f.result_type(inst));
        if let Some(intrinsic) = call.intrinsic() {
            return self.select_intrinsic(intrinsic, call, ty);
        }
        if call.args.len() > MOST_PARAMETERS {
            return Some(self.fail(ty, format!("a call has more than {MOST_PARAMETERS} arguments")));
        }
        let mut arguments: SmallVec<[Val; 8]> = SmallVec::new();
        for (index, &argument) in call.args.iter().enumerate() {
            let extension = self.stated_extension(f.type_of(argument), || call.arg_attrs(index));
            arguments.push(self.maybe_extended(argument, extension).value);
        }
        let results: SmallVec<[ValType; 8]> = match ty {
            Type::VOID => SmallVec::new(),
            _ if ty.is_struct() => self.cx.as_struct(ty)?.fields().iter().map(|&field| ValType::of(field)).collect(),
            _ => SmallVec::from_slice(&[ValType::of(ty)]),
        };
        let module = self.module;
        let is_tail = call.is_must_tail() && module.features.contains(Features::TAIL_CALL);
        let value = match self.cx.constant(call.callee) {
            Some(Const::External(name)) => self.call_external(name, &arguments, &results),
            Some(Const::Global(id)) if let Target::Function(signature) = module.target(id) => {
                self.call_directly(id.as_u32(), signature, &arguments, &results, is_tail)
            }
            _ => {
                let signature = self.signature_of(&arguments, &results);
                let index = self.signatures.iter().rposition(|known| *known == signature).unwrap_or_else(|| {
                    self.signatures.push(signature);
                    self.signatures.len() - 1
                });
                let callee = self.get(call.callee).value;
                if self.type_of(callee).is_reference() {
                    self.call_reference(callee, index as u32, arguments, &results, is_tail)
                } else {
                    arguments.push(callee);
                    self.emit_call(Callee::Table(index as u32, FUNCTION_TABLE), &arguments, &results, is_tail)
                }
            }
        };
        let extension = self.stated_extension(ty, || call.result_attrs());
        (ty != Type::VOID).then(|| {
            Selected::new(value, extension.map_or(UpperBits::UNKNOWN, |it| UpperBits::extended(it, width(ty))))
        })
    }

    /// Only a table can call a `funcref`. Its slot is cleared afterwards, so that it does not keep the function alive.
    fn call_reference(
        &mut self,
        callee: Val,
        signature: u32,
        mut arguments: SmallVec<[Val; 8]>,
        results: &[ValType],
        is_tail: bool,
    ) -> Val {
        if self.type_of(callee) != ValType::FuncRef {
            self.fail(Type::I32, "an `externref` cannot be called");
        }
        let (set, slot) = (Op::Table(opcode::TABLE_SET, CALL_TABLE), self.number(0, false));
        self.emit(Kind::Write, set, None, &[slot, callee]);
        arguments.push(slot);
        let result = self.emit_call(Callee::Table(signature, CALL_TABLE), &arguments, results, is_tail);
        let null = self.zero(ValType::FuncRef);
        self.emit(Kind::Write, set, None, &[slot, null]);
        result
    }

    /// Gives the result if there is just one. Several are parked.
    fn emit_call(&mut self, callee: Callee, arguments: &[Val], results: &[ValType], is_tail: bool) -> Val {
        let is_tail =
            is_tail && matches!(self.module.target(self.f.id), Target::Function(own) if *own.results == *results);
        let arity = Arity::new(arguments.len(), if is_tail { 0 } else { results.len() });
        let op = match (callee, is_tail) {
            (Callee::Symbol(id), false) => Op::Call(id, arity),
            (Callee::Symbol(id), true) => Op::TailCall(id, arity),
            (Callee::Table(index, table), false) => Op::CallIndirect(index, arity, table),
            (Callee::Table(index, table), true) => Op::TailCallIndirect(index, arity, table),
        };
        if is_tail {
            self.close_frame(true);
            self.has_left = true;
        } else if results.len() <= 1 {
            return self.emit(Kind::Write, op, results.first().copied(), arguments);
        }
        self.emit(Kind::Write, op, None, arguments);
        for index in (0..arity.pushes).rev() {
            self.parks = true;
            self.emit(Kind::Write, Op::Park(results[usize::from(index)], index.into()), None, &[]);
        }
        self.zero(results.first().copied().unwrap_or(ValType::I32))
    }

    fn stated_extension(&self, ty: Type, sets: impl FnOnce() -> [llathe_ir::AttrSet; 2]) -> Option<Extension> {
        if matches!(width(ty), 32 | 64) { None } else { Extension::stated(self.cx, &sets()) }
    }

    fn signature_of(&self, arguments: &[Val], results: &[ValType]) -> Signature {
        Signature { params: arguments.iter().map(|&value| self.type_of(value)).collect(), results: results.into() }
    }

    /// Calls a library function, which is the module's own if it has one of that name.
    pub(super) fn call_external(&mut self, name: Symbol, arguments: &[Val], results: &[ValType]) -> Val {
        let module = self.module;
        if let Some(id) = self.cx.global_by_symbol(name)
            && let Target::Function(signature) = module.target(id)
            && (!self.cx.global(id).linkage.is_local() || **signature == self.signature_of(arguments, results))
        {
            return self.call_directly(id.as_u32(), signature, arguments, results, false);
        }
        let index = self.externals.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            self.externals.push((name, self.signature_of(arguments, results)));
            self.externals.len() - 1
        });
        let signature = self.externals[index].1.clone();
        self.call_directly(module.first_external() + index as SymbolId, &signature, arguments, results, false)
    }

    /// A call whose type is not the callee's is undefined, but old C relies on it and it has to validate. So spare
    /// arguments are left out, missing ones are zero, and the rest keep their bits where the sizes allow.
    fn call_directly(
        &mut self,
        callee: SymbolId,
        signature: &Signature,
        arguments: &[Val],
        results: &[ValType],
        is_tail: bool,
    ) -> Val {
        let adapt = |(index, &ty): (usize, &ValType)| match arguments.get(index) {
            Some(&argument) => self.reinterpret(argument, ty),
            None => self.zero(ty),
        };
        let arguments: SmallVec<[Val; 8]> = signature.params.iter().enumerate().map(adapt).collect();
        let value = self.emit_call(Callee::Symbol(callee), &arguments, &signature.results, is_tail);
        match results.first() {
            Some(&ty) if signature.results.is_empty() => self.zero(ty),
            Some(&ty) => self.reinterpret(value, ty),
            None => value,
        }
    }

    fn select_intrinsic(&mut self, intrinsic: Intrinsic, call: Call, ty: Type) -> Option<Selected> {
        use Intrinsic::*;
        let wide = matches!(ty, Type::I64 | Type::DOUBLE);
        if let Some(opcode) = single_instruction(intrinsic) {
            let operands = if ty.is_float() { call.args } else { &call.args[..1] };
            let value = self.apply(opcode.at(wide), operands).value;
            return Some(Selected::new(value, if ty.is_int() { UpperBits::new(7, 8) } else { UpperBits::UNKNOWN }));
        }
        let value = match intrinsic {
            _ if intrinsic.is_marker() => return None,
            _ if intrinsic.is_transfer() || intrinsic.is_fill() => {
                self.select_bulk(intrinsic, call);
                return None;
            }
            FShl | FShr if call.args[0] == call.args[1] => {
                let (value, amount) = (self.get(call.args[0]).value, self.get(call.args[2]).value);
                let opcode = if intrinsic == FShl { opcode::ROTL } else { opcode::ROTR };
                let amount = self.shift_amount(amount);
                self.pure(opcode.at(wide), &[value, amount])
            }
            FpToSiSat | FpToUiSat => {
                let value = self.get(call.args[0]).value;
                self.saturate(value, intrinsic == FpToSiSat, wide)
            }
            WasmTruncSigned | WasmTruncUnsigned => {
                let value = self.get(call.args[0]).value;
                self.truncate(Kind::Write, value, intrinsic == WasmTruncSigned, wide)
            }
            StackSave => self.emit(Kind::Read, Op::GET_STACK_POINTER, Some(ValType::I32), &[]),
            StackRestore => {
                let saved = self.get(call.args[0]).value;
                self.emit(Kind::Write, Op::SET_STACK_POINTER, None, &[saved])
            }
            FrameAddress => match self.frame.pointer.filter(|_| self.cx.is_zero(call.args[0])) {
                Some(pointer) => pointer,
                None => self.number(0, false),
            },
            Trap | DebugTrap | UbsanTrap => self.emit(Kind::Write, Op::Plain(opcode::UNREACHABLE), None, &[]),
            WasmMemorySize if ty == Type::I32 => {
                self.emit(Kind::Read, Op::Plain(opcode::MEMORY_SIZE), Some(ValType::I32), &[])
            }
            WasmMemoryGrow if ty == Type::I32 => {
                let pages = self.get(call.args[1]).value;
                self.emit(Kind::Write, Op::Plain(opcode::MEMORY_GROW), Some(ValType::I32), &[pages])
            }
            _ => self.fail(ty, format!("`llvm.{intrinsic}` cannot be compiled for wasm32 at this type")).value,
        };
        Some(Selected::plain(value))
    }
}

fn single_instruction(intrinsic: Intrinsic) -> Option<opcode::Pair> {
    Some(match intrinsic {
        Intrinsic::Ctlz => opcode::CLZ,
        Intrinsic::Cttz => opcode::CTZ,
        Intrinsic::CtPop => opcode::POPCNT,
        Intrinsic::Sqrt => opcode::F_SQRT,
        Intrinsic::FAbs => opcode::F_ABS,
        Intrinsic::Floor => opcode::F_FLOOR,
        Intrinsic::Ceil => opcode::F_CEIL,
        Intrinsic::Trunc => opcode::F_TRUNC,
        Intrinsic::Rint | Intrinsic::NearbyInt | Intrinsic::RoundEven => opcode::F_NEAREST,
        Intrinsic::CopySign => opcode::F_COPYSIGN,
        Intrinsic::Minimum => opcode::F_MIN,
        Intrinsic::Maximum => opcode::F_MAX,
        _ => return None,
    })
}
