//! `call`, `invoke` and `callbr`, and the operand bundles that come before them.

use super::BodyWriter;
use crate::bitcode::format::codes::call::*;
use crate::bitcode::format::codes::inst::{BUNDLE, CALL, CALL_BR, INVOKE};
use crate::{Call, Inst, Op, TailKind, Type, Value};

impl BodyWriter<'_, '_> {
    /// Writes the bundles of a call, pushes its own fields, and gives its code.
    pub(super) fn call(&mut self, inst: Inst, flags: u64) -> u64 {
        let function = self.function;
        let call = function.call(inst).expect("it is a call");
        self.bundles(call);
        let (info, convention) = (call.info, u64::from(call.info.convention.0));
        let targets = &function.operands(inst)[1 + call.args.len() + call.bundle_operands.len()..];
        self.fields.push(self.writer.attr_list(info.attrs));
        let code = match (function.op(inst), targets) {
            (Op::Invoke(_), _) => {
                self.push(&[convention | INVOKE_EXPLICIT_TYPE]);
                self.absolute(targets);
                INVOKE
            }
            (_, &[default, ref others @ ..]) => {
                self.push(&[convention << 1 | EXPLICIT_TYPE, self.number(default), others.len() as u64]);
                self.absolute(others);
                CALL_BR
            }
            _ => {
                // A call that must be a tail call also has the bit of one that may be.
                let tail = TAILS.iter().find(|tail| Some(tail.1) == info.tail).map_or(0, |tail| tail.0)
                    | if info.tail == Some(TailKind::MustTail) { TAIL } else { 0 };
                self.push(&[convention << 1 | EXPLICIT_TYPE | tail | if flags == 0 { 0 } else { HAS_FLAGS }]);
                self.fields.extend((flags != 0).then_some(flags));
                CALL
            }
        };
        self.push_type(info.function_type);
        match self.writer.callee(function, inst) {
            (callee, Type::VOID) => self.typed(&[callee]),
            key => self.relative(self.writer.values.number(key)),
        }
        let params = &function.cx.signature(info.function_type).params;
        for (&arg, &ty) in call.args.iter().zip(params) {
            match ty {
                Type::LABEL => self.absolute(&[arg]),
                Type::METADATA => self.metadata_argument(arg),
                _ => self.value(arg),
            }
        }
        self.typed(&call.args[params.len()..]);
        code
    }

    fn bundles(&mut self, call: Call) {
        let mut operands = call.bundle_operands.iter();
        for &(tag, count) in &call.info.bundles {
            self.fields.push(self.writer.bundle_tags.number(tag));
            for &operand in operands.by_ref().take(count as usize) {
                if self.function.type_of(operand) == Type::METADATA {
                    self.push(&[METADATA_FOLLOWS]);
                    self.metadata_argument(operand);
                } else {
                    self.typed(&[operand]);
                }
            }
            self.finish(BUNDLE);
        }
    }

    /// Its number counts back from that of the next result, although metadata has numbers of its own.
    fn metadata_argument(&mut self, value: Value) {
        let number = self.as_metadata(value);
        self.relative(number);
    }
}
