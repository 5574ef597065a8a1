//! Keeps all 64 bits of what travels as a pointer, which may be a number or a member of a union.
//!
//! A value that holds pointers gets a twin that holds an `i64` for each, but only if all its bits are stored, compared,
//! converted or passed on. Addresses keep using the narrow one.

use llathe_ir::{Builder, CastOp, Context, Editor, Flags, Global, Inst, Op, Type, TypeKind, Value, fold};
use rustc_hash::FxHashMap;

use super::signatures::Widened;
use crate::legalize::MAX_SCALARS;

/// For each aggregate, the type with an `i64` for each pointer, and the number of its scalars.
#[derive(Default)]
pub(super) struct WideTypes(FxHashMap<Type, (Type, u64)>);

impl WideTypes {
    /// The type with an `i64` for each pointer, if it has any. One that the legalizer will refuse is left alone.
    pub fn of(&mut self, cx: &Context, ty: Type) -> Option<Type> {
        let (wide, scalars) = self.measure(cx, ty, llathe_ir::text::MAX_NESTING);
        (wide != ty && scalars <= MAX_SCALARS).then_some(wide)
    }

    fn measure(&mut self, cx: &Context, ty: Type, depth: usize) -> (Type, u64) {
        if !ty.is_aggregate() || depth == 0 {
            return (if cx.scalar_type(ty) == Type::PTR { cx.with_scalar_type(ty, Type::I64) } else { ty }, 1);
        } else if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let found = match cx.type_kind(ty) {
            TypeKind::Array { element, len } => {
                let (element, scalars) = self.measure(cx, element, depth - 1);
                (cx.array_type(element, len), scalars.max(1).saturating_mul(len))
            }
            TypeKind::Struct(data) => {
                let (fields, counts): (Vec<Type>, Vec<u64>) =
                    data.fields().iter().map(|&field| self.measure(cx, field, depth - 1)).unzip();
                let is_packed = data.body().is_some_and(|body| body.packed);
                let wide = if fields == data.fields() { ty } else { cx.struct_type(&fields, is_packed) };
                (wide, counts.into_iter().fold(0, u64::saturating_add))
            }
            _ => (ty, 1),
        };
        *self.0.entry(ty).or_insert(found)
    }
}

/// The number that a constant pointer is, if it is no address.
fn as_number(cx: &Context, pointer: Value) -> Option<Value> {
    let number = fold::operation(cx, Op::Cast(CastOp::PtrToInt), Flags::empty(), Type::I64, &[pointer]);
    number.filter(|&number| cx.as_int(number).is_some())
}

/// An initializer in which each pointer that is a number above 32 bits is that number.
pub(super) fn initializer(cx: &Context, value: Value) -> Value {
    let ty = cx.const_type(value);
    if ty == Type::PTR {
        return as_number(cx, value).filter(|&it| cx.as_u64(it) > Some(u32::MAX.into())).unwrap_or(value);
    }
    let Some(llathe_ir::Const::Aggregate(old)) = cx.constant(value).filter(|_| ty.is_aggregate()) else { return value };
    let new: Vec<Value> = old.iter().map(|&member| initializer(cx, member)).collect();
    if new == old {
        return value;
    }
    let is_packed = cx.as_struct(ty).and_then(|data| data.body()).is_some_and(|body| body.packed);
    cx.aggregate(cx.struct_type(&new.iter().map(|&it| cx.const_type(it)).collect::<Vec<_>>(), is_packed), &new)
}

/// Turns a value into its twin, or back.
pub(super) fn convert(build: &mut Builder<'_, '_>, value: Value, to: Type) -> Value {
    let (cx, from) = (build.ed.cx, build.ed.type_of(value));
    if from == to {
        return value;
    } else if !to.is_aggregate() {
        let op = if cx.scalar_type(to).is_ptr() { CastOp::IntToPtr } else { CastOp::PtrToInt };
        let number = (from == Type::PTR && value.is_const()).then(|| as_number(cx, value)).flatten();
        return number.unwrap_or_else(|| build.cast(op, value, to));
    }
    (0..cx.element_count(to).unwrap_or(0)).fold(cx.poison(to), |whole, index| {
        let constant = value.is_const().then(|| cx.element(value, index)).flatten();
        let member = constant.unwrap_or_else(|| build.extract_value(value, &[index as u32]));
        let member = convert(build, member, cx.element_type(to, index).expect("the two have one shape"));
        build.insert_value(whole, member, &[index as u32])
    })
}

pub(super) struct Twins<'t> {
    types: &'t mut WideTypes,
    known: FxHashMap<Value, Value>,
    returns_twin: bool,
    /// The operands that are to be replaced by their twins.
    wanted: Vec<(Inst, usize)>,
}

impl<'t> Twins<'t> {
    /// `params` are the twins that the function is passed, if it has been widened.
    pub fn new(types: &'t mut WideTypes, params: Option<FxHashMap<Value, Value>>) -> Self {
        Self { types, returns_twin: params.is_some(), known: params.unwrap_or_default(), wanted: Vec::new() }
    }

    pub fn run(mut self, ed: &mut Editor<'_>, widened: &FxHashMap<Global, Widened>) {
        ed.insts().collect::<Vec<_>>().into_iter().for_each(|inst| self.visit(ed, inst, widened));
        let mut released = Vec::new();
        while let Some((user, index)) = self.wanted.pop() {
            let narrow = ed.operand(user, index);
            let twin = self.twin(ed, narrow);
            ed.set_operand(user, index, twin);
            released.extend(narrow.as_inst());
        }
        released.into_iter().for_each(|inst| ed.erase_if_dead(inst));
    }

    fn visit(&mut self, ed: &mut Editor<'_>, inst: Inst, widened: &FxHashMap<Global, Widened>) {
        let (cx, op) = (ed.cx, ed.op(inst));
        let is_wide = |value| cx.scalar_type(ed.type_of(value)) == Type::PTR;
        match (op, ed.operands(inst)) {
            (Op::Store(_), _) => self.wanted.push((inst, 0)),
            (Op::Ret, [_]) if self.returns_twin => self.wanted.push((inst, 0)),
            (Op::Load(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..), operands) => {
                let count = operands.len();
                let wide = self.widen_result(ed, inst);
                self.wanted.extend((1..count).map(|index| (wide, index)));
            }
            (Op::ICmp(_), &[a, b]) if is_wide(a) && !is_address(ed, a) && !is_address(ed, b) => {
                self.wanted.extend([(inst, 0), (inst, 1)]);
            }
            (Op::Cast(CastOp::PtrToInt), &[pointer]) if is_wide(pointer) && !is_address(ed, pointer) => {
                let width = cx.scalar_type(ed.result_type(inst)).int_width().unwrap_or(64);
                let resize = [Op::Cast(CastOp::Trunc), Op::Freeze, Op::Cast(CastOp::ZExt)];
                ed.set_op(inst, resize[(width.cmp(&64) as i8 + 1) as usize]);
                self.wanted.push((inst, 0));
            }
            // A variadic slot has room for the twin.
            _ if let Some(call) = ed.call(inst).filter(|call| cx.signature(call.info.function_type).variadic) => {
                let variadic = cx.signature(call.info.function_type).params.len()..call.args.len();
                self.wanted
                    .extend(variadic.filter(|&index| call.by_value(index).is_none()).map(|index| (inst, index + 1)));
            }
            _ => {
                let Some(callee) = ed.call(inst).and_then(|call| widened.get(&call.function()?)) else { return };
                if matches!(op, Op::Invoke(_)) {
                    ed.invoke_to_call(inst);
                }
                let info = callee.call_info(cx, ed.call(inst).expect("it is a call").info);
                ed.set_op(inst, Op::Call(cx.intern_call_info(info)));
                ed.set_operand(inst, 0, callee.id);
                let wide = self.widen_result(ed, inst);
                self.wanted.extend(callee.params.iter().map(|&index| (wide, index + 1)));
            }
        }
    }

    /// Makes `inst` give the twin, and its users the narrow value from that. Returns what stands in its place.
    fn widen_result(&mut self, ed: &mut Editor<'_>, inst: Inst) -> Inst {
        let ty = ed.result_type(inst);
        let Some(wide_type) = self.types.of(ed.cx, ty) else { return inst };
        let wide = copy_as(ed, inst, wide_type);
        let narrow = convert(&mut ed.before(inst), wide.into(), ty);
        ed.replace(inst, narrow);
        self.known.insert(narrow, wide.into());
        wide
    }

    fn twin(&mut self, ed: &mut Editor<'_>, value: Value) -> Value {
        let Some(ty) = self.types.of(ed.cx, ed.type_of(value)) else { return value };
        if !self.known.contains_key(&value) {
            let made = match value.as_inst() {
                Some(inst) => self.twin_of_inst(ed, inst, ty),
                None if ed.cx.is_undef_or_poison(value) => ed.cx.undef(ty),
                None => convert(&mut ed.before(ed.first_non_phi(ed.entry())), value, ty),
            };
            self.known.insert(value, made);
        }
        self.known[&value]
    }

    fn twin_of_inst(&mut self, ed: &mut Editor<'_>, inst: Inst, ty: Type) -> Value {
        use Op::*;
        match ed.op(inst) {
            Phi | Select | Freeze | ExtractValue | InsertValue | ExtractElement | InsertElement | ShuffleVector => {
                let twin = copy_as(ed, inst, ty);
                self.wanted.extend((0..ed.operands(twin).len()).map(|index| (twin, index)));
                twin.into()
            }
            Cast(CastOp::IntToPtr) => {
                let number = ed.operand(inst, 0);
                ed.before(inst).resize(number, ty, false)
            }
            Gep(_) if let Some((base, offset)) = ed.match_gep(inst.into()).filter(|_| !is_address(ed, inst.into())) => {
                let (mut sum, mut build) = (ed.cx.int(ty, offset.constant), ed.before(inst));
                for (index, scale) in offset.scaled {
                    let index = build.resize(index, ty, true);
                    let term = build.binary_imm(llathe_ir::BinOp::Mul, index, scale as i64);
                    sum = build.add(term, sum);
                }
                let twin = build.emit(Binary(llathe_ir::BinOp::Add), ty, Flags::empty(), &[base, sum]);
                self.wanted.push((twin, 0));
                twin.into()
            }
            op => {
                if matches!(op, Invoke(_)) {
                    ed.invoke_to_call(inst);
                }
                let next = ed.next_inst(inst).unwrap_or(inst);
                convert(&mut ed.before(next), inst.into(), ty)
            }
        }
    }
}

/// Puts a copy of `inst` with another result type before it.
fn copy_as(ed: &mut Editor<'_>, inst: Inst, ty: Type) -> Inst {
    let copy = ed.duplicate(inst);
    ed.set_result_type(copy, ty);
    ed.set_attachments(copy, Default::default());
    ed.insert_before(inst, copy);
    copy
}

/// Whether `value` is sure to point into an object, and so to fit 32 bits.
pub(super) fn is_address(ed: &Editor<'_>, value: Value) -> bool {
    value.as_global().is_some()
        || value.as_inst().is_some_and(|inst| match ed.op(inst) {
            Op::Gep(_) => ed.flags(inst).contains(Flags::INBOUNDS),
            op => matches!(op, Op::Alloca { .. }),
        })
}
