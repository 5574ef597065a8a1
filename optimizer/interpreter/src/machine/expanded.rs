//! Runs the [expansions](llathe_ir::expand) of the intrinsics that passes know nothing of.

use llathe_ir::expand::{self, Action, Step};
use llathe_ir::{Flags, Function, Inst, Op, Type, Value, ValueKind};
use llathe_libc::{Result, Stop};

use super::calls::offset;
use super::intrinsics::reduction;
use super::{Machine, Mode};
use crate::value::{Val, element_count, unsupported_type};
use crate::world::Constraints;

impl<'m> Machine<'m> {
    pub(super) fn named_intrinsic(&mut self, f: Function<'m>, inst: Inst, name: &str, args: &mut [Val]) -> Result<Val> {
        let call = f.call(inst).expect("only calls come here");
        let mut types: Vec<Type> = call.args.iter().map(|&arg| f.type_of(arg)).collect();
        let expansion = expand::intrinsic(self.cx, name.as_bytes(), f.result_type(inst), call.args, &types).ok();
        let Some(expansion) = expansion.filter(|expansion| expansion.is_exact || self.mode == Mode::Program) else {
            return Err(Stop::unsupported(format!("`{name}`")));
        };
        self.spend(expansion.steps.len() as u64)?;
        // The steps may read an argument many times, where the call reads it once.
        let mut values: Vec<Val> = args.iter().map(|arg| arg.map(&mut |word| self.chosen(word))).collect();
        for step in &expansion.steps {
            let operands = step.operands.iter().map(|&operand| self.step_operand(&values, operand));
            let mut operands = operands.collect::<Result<Vec<_>>>()?;
            let type_of = |index: usize| match step.operands[index].kind() {
                ValueKind::Param(index) => types[index as usize],
                _ => f.type_of(step.operands[index]),
            };
            let flags = if step.takes_flags { f.flags(inst) } else { Flags::empty() };
            values.push(self.perform(step, flags, &mut operands, &type_of)?);
            types.push(step.ty);
        }
        expansion.result.map_or(Ok(Val::Poison), |result| self.step_operand(&values, result))
    }

    fn step_operand(&mut self, values: &[Val], operand: Value) -> Result<Val> {
        match operand.kind() {
            ValueKind::Param(index) => Ok(values[index as usize].clone()),
            _ => self.constant(operand),
        }
    }

    fn perform(&mut self, step: &Step, flags: Flags, args: &mut [Val], type_of: &dyn Fn(usize) -> Type) -> Result<Val> {
        let ty = step.ty;
        match step.action {
            Action::Op(op @ Op::Cast(_)) => self.compute(op, Flags::empty(), [ty, type_of(0)], args),
            Action::Op(op) => self.compute(op, flags, [ty, type_of(0)], args),
            Action::Intrinsic(id) => match reduction(id) {
                Some(operation) => self.reduce(operation, flags, ty, type_of(args.len() - 1), args),
                None => self.lanewise(id.into(), flags, ty, args),
            },
            Action::Build => Ok(Val::List((&*args).into())),
            Action::Splat => Val::list(element_count(self.cx, ty)?, &mut |_| Ok(args[0].clone())),
            Action::LoadIf | Action::StoreIf => {
                let is_on = self.definite(args[0].clone(), "a mask of").map_err(|it| self.soften(it))?;
                match args.get(2) {
                    _ if is_on.bits.is_zero() => Ok(Val::Poison),
                    None => self.load(&args[1], ty, 1, &Constraints::default()),
                    Some(value) => self.store(&args[1], value, type_of(2), 1).map(|()| Val::Poison),
                }
            }
            Action::Fill => {
                let count = self.definite(args[2].clone(), "a fill whose length is").map_err(|it| self.soften(it))?;
                let stride = self.cx.alloc_size(type_of(1)).ok_or_else(unsupported_type)?;
                for index in 0..count.bits.to_u64().unwrap_or(u64::MAX) {
                    self.spend(1)?;
                    let address = args[0].map(&mut |base| offset(base, index.wrapping_mul(stride)));
                    self.store(&address, &args[1], type_of(1), 1)?;
                }
                Ok(Val::Poison)
            }
        }
    }
}
