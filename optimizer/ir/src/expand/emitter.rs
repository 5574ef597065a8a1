//! Collects the steps of an expansion. No method minds wrong types; [`Emitter::finish`] finds them.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::{Action, Step};
use crate::{
    ApInt, BinOp, CastOp, Const, Context, IntPredicate, Intrinsic, MdOperand, Op, Type, Value, ValueKind, verify,
};

pub(crate) struct Emitter<'a> {
    pub cx: &'a Context,
    /// The intrinsic's name, without `llvm.` and type suffixes.
    stem: &'a [u8],
    arguments: &'a [Type],
    steps: RefCell<Vec<Step>>,
}

impl<'a> Emitter<'a> {
    pub fn new(cx: &'a Context, stem: &'a [u8], arguments: &'a [Type]) -> Self {
        Self { cx, stem, arguments, steps: RefCell::default() }
    }

    /// What follows the name of a `family`, such as `vp.`, in the name of the intrinsic.
    pub fn member_of(&self, family: &str) -> Option<&'a str> {
        Some(str::from_utf8(self.stem).ok()?.split_once(family)?.1)
    }

    /// The steps, if each has the operands that it should.
    pub fn finish(self) -> Option<Vec<Step>> {
        let is_valid = self.steps.borrow().iter().all(|step| self.is_valid(step));
        is_valid.then(|| self.steps.into_inner())
    }

    fn is_valid(&self, &Step { action, ty, ref operands, .. }: &Step) -> bool {
        let cx = self.cx;
        let types: SmallVec<[Type; 3]> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        match (action, &types[..]) {
            (Action::Op(op), _) => verify::is_computation(cx, op, ty, operands, &types),
            (Action::Intrinsic(id), _) => id.signature().admits_call(cx, ty, operands, &types),
            (Action::Build, _) => {
                cx.element_count(ty) == Some(types.len() as u64)
                    && (0..).zip(&types).all(|(index, &element)| cx.element_type(ty, index) == Some(element))
            }
            (Action::Splat, &[lane]) => lane == cx.scalar_type(ty),
            (Action::LoadIf, &[Type::I1, pointer]) => pointer.is_ptr() && ty.is_scalar(),
            (Action::StoreIf, &[Type::I1, pointer, value]) => pointer.is_ptr() && value.is_scalar(),
            (Action::Fill, &[pointer, value, count, Type::I1]) => {
                pointer.is_ptr() && cx.scalar_type(value).is_scalar() && count.is_int()
            }
            _ => false,
        }
    }

    pub fn type_of(&self, value: Value) -> Type {
        let ValueKind::Param(index) = value.kind() else { return self.cx.const_type(value) };
        match (index as usize).checked_sub(self.arguments.len()) {
            Some(step) => self.steps.borrow()[step].ty,
            None => self.arguments[index as usize],
        }
    }

    /// The number of lanes of a vector type.
    pub fn len(&self, ty: Type) -> Option<u32> {
        self.cx.as_vector(ty).map(|vector| vector.len)
    }

    pub fn len_of(&self, vector: Value) -> Option<u32> {
        self.len(self.type_of(vector))
    }

    /// The width of a scalar, or of a vector's lanes.
    pub fn width(&self, ty: Type) -> u32 {
        self.cx.size_in_bits(self.cx.scalar_type(ty)).unwrap_or(1) as u32
    }

    /// The integer type of `width` bits, or a vector of it with the lanes of `shape`.
    pub fn int_type(&self, shape: Type, width: u32) -> Type {
        self.cx.with_scalar_type(shape, Type::int(width))
    }

    fn vector_type(&self, lane: Type, len: u32) -> Type {
        self.cx.vector_type(if lane.is_scalar() { lane } else { Type::I1 }, len.max(1))
    }

    /// An integer constant of type `ty`, if that is a type of integers.
    pub fn int(&self, ty: Type, number: i64) -> Value {
        self.cx.int(self.int_type(ty, self.width(ty)), number)
    }

    /// A constant of the integer type of `like`, in each lane.
    pub fn bits(&self, like: Value, make: impl FnOnce(u32) -> ApInt) -> Value {
        let (ty, width) = (self.type_of(like), self.width(self.type_of(like)));
        self.cx.splat(self.int_type(ty, width), self.cx.ap_int(make(width)))
    }

    /// A constant argument that counts lanes or bits.
    pub fn count(&self, value: Value) -> Option<u32> {
        self.cx.as_u64(value).filter(|&count| count <= super::MOST_LANES.into()).map(|count| count as u32)
    }

    /// The text of a metadata argument.
    pub fn text(&self, value: Value) -> Option<&[u8]> {
        let Const::Metadata(MdOperand::String(text)) = self.cx.constant(value)? else { return None };
        Some(self.cx.bytes(text))
    }

    /// What a rule without a result gives.
    pub fn nothing(&self) -> Value {
        self.cx.poison(Type::VOID)
    }

    pub fn emit(&self, action: Action, ty: Type, operands: &[Value]) -> Value {
        let mut steps = self.steps.borrow_mut();
        steps.push(Step { action, ty, operands: operands.into(), takes_flags: false });
        Value::param((self.arguments.len() + steps.len() - 1) as u32)
    }

    /// Emits the operation that the call stands for, to which its fast-math flags belong.
    pub fn emit_with_flags(&self, action: Action, ty: Type, operands: &[Value]) -> Value {
        let result = self.emit(action, ty, operands);
        self.steps.borrow_mut().last_mut().expect("a step was added").takes_flags = true;
        result
    }

    pub fn op(&self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.emit(Action::Op(op), ty, operands)
    }

    /// An intrinsic whose result has the type of its first argument.
    pub fn compute(&self, id: Intrinsic, args: &[Value]) -> Value {
        self.emit(Action::Intrinsic(id), self.type_of(args[0]), args)
    }

    pub fn binary(&self, op: BinOp, a: Value, b: Value) -> Value {
        self.op(Op::Binary(op), self.type_of(a), &[a, b])
    }

    /// An operation whose right operand is a constant.
    pub fn binary_with(&self, op: BinOp, a: Value, number: impl Into<i64>) -> Value {
        self.binary(op, a, self.int(self.type_of(a), number.into()))
    }

    pub fn compare(&self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, self.int_type(self.type_of(a), 1), &[a, b])
    }

    /// An `icmp` against a constant.
    pub fn test(&self, predicate: IntPredicate, a: Value, number: i64) -> Value {
        self.compare(Op::ICmp(predicate), a, self.int(self.type_of(a), number))
    }

    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Value {
        self.op(Op::Select, self.type_of(yes), &[condition, yes, no])
    }

    /// A cast; `value` itself if it has the type already.
    pub fn cast(&self, op: CastOp, value: Value, to: Type) -> Value {
        if self.type_of(value) == to { value } else { self.op(Op::Cast(op), to, &[value]) }
    }

    /// Truncates or extends integers to a width.
    pub fn resize(&self, value: Value, width: u32, signed: bool) -> Value {
        let (ty, extend) = (self.type_of(value), if signed { CastOp::SExt } else { CastOp::ZExt });
        self.cast(if width < self.width(ty) { CastOp::Trunc } else { extend }, value, self.int_type(ty, width))
    }

    pub fn address(&self, pointer: Value) -> Value {
        self.cast(CastOp::PtrToInt, pointer, Type::int(self.width(self.type_of(pointer))))
    }

    /// The address of an element of an array.
    pub fn element_address(&self, element: Type, array: Value, index: Value) -> Value {
        if self.cx.is_zero(index) { array } else { self.op(Op::Gep(element), self.type_of(array), &[array, index]) }
    }

    pub fn lane(&self, vector: Value, index: u32) -> Value {
        self.lane_at(vector, self.int(Type::I32, index.into()))
    }

    pub fn lane_at(&self, vector: Value, index: Value) -> Value {
        self.op(Op::ExtractElement, self.cx.scalar_type(self.type_of(vector)), &[vector, index])
    }

    pub fn splat(&self, len: u32, scalar: Value) -> Value {
        self.emit(Action::Splat, self.vector_type(self.type_of(scalar), len), &[scalar])
    }

    /// A constant vector of integers. There is at least one number.
    pub fn numbers(&self, width: u32, numbers: &mut dyn Iterator<Item = u32>) -> Value {
        let lanes: Vec<Value> = numbers.map(|number| self.cx.int(Type::int(width), number.into())).collect();
        self.cx.aggregate(self.vector_type(Type::int(width), lanes.len() as u32), &lanes)
    }

    /// The vector of `len` lanes that takes each from the `position` for it in two others. `len` is not zero.
    pub fn shuffle(&self, first: Value, second: Value, len: u32, position: &dyn Fn(u32) -> u32) -> Value {
        let ty = self.vector_type(self.cx.scalar_type(self.type_of(first)), len);
        self.op(Op::ShuffleVector, ty, &[first, second, self.numbers(32, &mut (0..len).map(position))])
    }

    /// The same from one vector.
    pub fn pick(&self, vector: Value, len: u32, position: &dyn Fn(u32) -> u32) -> Value {
        self.shuffle(vector, vector, len, position)
    }
}
