//! Notes where in the program's source each instruction comes from, and what its debug records say.

use cranelift_entity::EntityRef;
use llathe_ir::{Const, DebugRecord, DebugRecordKind, Inst, Op as IrOp, Type, Value, ValueKind};

use super::{Selector, width};
use crate::ValType;
use crate::code::Op;
use crate::debug::{Record, Source, Trace};
use crate::graph::NONE;
use crate::ssa::Kind;

impl Selector<'_> {
    /// Ends a step: that of `inst`, or else the prologue. It has all that was selected since the one before.
    pub(super) fn end_step(&mut self, trace: &mut Trace, inst: Option<Inst>) {
        let step = trace.location_of.len() as u32;
        self.out.steps.get_or_insert_default().resize(self.out.insts.len(), step);
        let location = inst.and_then(|inst| self.f.loc(inst)).map_or(NONE, |location| {
            if trace.locations.last() != Some(&location) {
                trace.locations.push(location);
            }
            trace.locations.len() as u32 - 1
        });
        trace.location_of.push(location);
        trace.exits.extend(inst.filter(|&inst| self.f.op(inst).is_terminator()).map(|_| step));
    }

    /// Adds the records, once every value has been selected. This selects nothing.
    pub(super) fn add_records(&self, trace: &mut Trace) {
        let insts = self.cfg.reverse_postorder().iter().flat_map(|&block| self.f.block_insts(block));
        for (step, inst) in (1..).zip(insts) {
            trace.records.extend(self.f.debug_records(inst).filter_map(|record| self.record(step, &record)));
        }
        for (position, &block) in (0..).zip(self.cfg.reverse_postorder()) {
            for inst in self.f.phis(block) {
                let phi = self.results[inst.index()].value;
                if (self.out.inst(phi).kind, self.out.inst(phi).home) != (Kind::Phi, position) {
                    continue;
                }
                for (value, from) in self.f.incoming(inst) {
                    if let Some((from, (source, _))) = self.cfg.position(from).zip(self.source(value)) {
                        trace.phis.entry((from as u32, position, source)).or_default().push(phi);
                    }
                }
            }
        }
        trace.frame = self.frame.described;
    }

    fn record(&self, step: u32, record: &DebugRecord) -> Option<Record> {
        let (expression, value) = (record.expression?, record.values.first().filter(|_| record.values.len() == 1));
        let (value, address) = match record.kind {
            DebugRecordKind::Declare => (value.copied(), Some(expression)),
            DebugRecordKind::Assign { address, address_expression, .. } if !address.is_const() => {
                (Some(address), Some(address_expression))
            }
            _ => (value.copied(), None),
        };
        let source = value.and_then(|value| self.source(value));
        Some(Record { step, variable: record.variable, location: record.loc, expression, source, address })
    }

    fn source(&self, value: Value) -> Option<(Source, u8)> {
        let ty = self.f.type_of(value);
        let bits = match ValType::of(ty) {
            ValType::I32 | ValType::I64 if ty.is_int() || ty.is_ptr() => width(ty),
            ValType::F32 => 32,
            ValType::F64 => 64,
            _ => return None,
        };
        let bits = u8::try_from(bits).ok().filter(|&bits| bits <= 64)?;
        let number = |number: u64| Some((Source::Number(number & u64::MAX >> (64 - bits)), bits));
        let selected = match value.kind() {
            ValueKind::Param(index) => self.parameters[index as usize],
            ValueKind::Inst(inst) if self.is_whole(inst, ty) => self.results[inst.index()],
            _ => {
                return match self.cx.constant(value)? {
                    Const::Int(_) => number(self.cx.as_i64(value)? as u64),
                    Const::Float(bits) => number(bits as u64),
                    Const::Zero => number(0),
                    _ => None,
                };
            }
        };
        let (inst, address) = (self.out.insts.get(selected.value as usize)?, selected.address);
        match inst.op {
            _ if Some(address.base) == self.frame.pointer && address.symbol.is_none() => {
                Some((Source::Frame(address.offset), bits))
            }
            Op::I32(value) => number(value as u64),
            Op::I64(value) => number(value as u64),
            _ => (inst.ty != Some(ValType::V128)).then_some((Source::Value(selected.value), bits)),
        }
    }

    /// Whether all bits of an instruction's result were selected. A load may leave out those that its user drops, and a
    /// phi the edges on which a pass has found that nothing needs it.
    fn is_whole(&self, inst: Inst, ty: Type) -> bool {
        match self.f.op(inst) {
            IrOp::Load(access) if ty.is_int() => {
                8 * self.load_shape(inst, width(ty), !access.is_plain()).0 >= width(ty)
            }
            IrOp::Phi => !self.f.incoming(inst).any(|(value, _)| self.cx.is_poison(value)),
            _ => true,
        }
    }
}
