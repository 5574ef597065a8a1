//! Emits instructions at one point of a function, working out their types. It folds nothing.

use smallvec::SmallVec;

use super::Editor;
use crate::{
    Access, Align, Attr, AttrKind, AttrSet, AttrValue, BinOp, Block, CallInfo, CastOp, Flags, FloatPredicate, Inst,
    IntPredicate, Intrinsic, Md, Op, SourcePos, Type, Value, VectorType,
};

#[derive(Clone, Copy)]
enum Point {
    Before(Inst),
    End(Block),
}

/// Emits instructions, in order, at one point.
pub struct Builder<'e, 'a> {
    /// The editor of the function.
    pub ed: &'e mut Editor<'a>,
    point: Point,
    loc: Option<Md>,
    pos: SourcePos,
}

impl<'a> Editor<'a> {
    /// A builder that emits just before `inst`, with its debug location.
    #[inline]
    pub fn before(&mut self, inst: Inst) -> Builder<'_, 'a> {
        Builder { loc: self.loc(inst), pos: self.pos(inst), point: Point::Before(inst), ed: self }
    }

    /// A builder that appends to an unfinished block.
    #[inline]
    pub fn at_end(&mut self, block: Block) -> Builder<'_, 'a> {
        Builder { loc: None, pos: SourcePos::NONE, point: Point::End(block), ed: self }
    }
}

macro_rules! binary_shorthands {
    ($($name:ident: $op:ident),*) => {$(
        #[doc = concat!("`", stringify!($name), "` without flags.")]
        pub fn $name(&mut self, lhs: Value, rhs: Value) -> Value {
            self.binary(BinOp::$op, lhs, rhs)
        }
    )*};
}

impl Builder<'_, '_> {
    /// Gives what is emitted the debug location and source position of `inst`.
    #[inline]
    pub fn like(mut self, inst: Inst) -> Self {
        (self.loc, self.pos) = (self.ed.loc(inst), self.ed.pos(inst));
        self
    }

    /// Emits any instruction.
    pub fn emit(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Value]) -> Inst {
        let inst = self.ed.create(op, ty, operands);
        self.ed.set_flags(inst, flags);
        self.ed.set_loc(inst, self.loc);
        self.ed.set_pos(inst, self.pos);
        match self.point {
            Point::Before(next) => self.ed.insert_before(next, inst),
            Point::End(block) => self.ed.append(block, inst),
        }
        inst
    }

    fn value(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.emit(op, ty, Flags::empty(), operands).into()
    }

    fn statement(&mut self, op: Op, operands: &[Value]) -> Inst {
        self.emit(op, Type::VOID, Flags::empty(), operands)
    }

    /// A binary operation without flags.
    pub fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value) -> Value {
        self.binary_with(op, Flags::empty(), lhs, rhs)
    }

    /// A binary operation with flags.
    pub fn binary_with(&mut self, op: BinOp, flags: Flags, lhs: Value, rhs: Value) -> Value {
        debug_assert_eq!(self.ed.type_of(lhs), self.ed.type_of(rhs));
        self.emit(Op::Binary(op), self.ed.type_of(lhs), flags, &[lhs, rhs]).into()
    }

    binary_shorthands!(add: Add, sub: Sub, mul: Mul, and: And, or: Or, xor: Xor, shl: Shl, lshr: LShr, ashr: AShr);

    /// An integer operation whose right operand is a constant.
    pub fn binary_imm(&mut self, op: BinOp, lhs: Value, rhs: i64) -> Value {
        self.binary(op, lhs, self.ed.cx.int(self.ed.type_of(lhs), rhs))
    }

    /// `xor` with all ones.
    pub fn not(&mut self, value: Value) -> Value {
        self.binary_imm(BinOp::Xor, value, -1)
    }

    /// `fneg`
    pub fn fneg(&mut self, value: Value) -> Value {
        self.value(Op::FNeg, self.ed.type_of(value), &[value])
    }

    /// A cast; `value` itself if it has the type already.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.ed.type_of(value) == to { value } else { self.value(Op::Cast(op), to, &[value]) }
    }

    /// Truncates or extends an integer, or a vector of them, to `to`.
    pub fn resize(&mut self, value: Value, to: Type, signed: bool) -> Value {
        let [from_width, to_width] = [self.ed.type_of(value), to].map(|ty| self.ed.cx.scalar_type(ty).int_width());
        let extend = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(if to_width < from_width { CastOp::Trunc } else { extend }, value, to)
    }

    fn compare(&mut self, op: Op, lhs: Value, rhs: Value) -> Value {
        debug_assert_eq!(self.ed.type_of(lhs), self.ed.type_of(rhs));
        self.value(op, self.ed.cx.with_scalar_type(self.ed.type_of(lhs), Type::I1), &[lhs, rhs])
    }

    /// `icmp`
    pub fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        self.compare(Op::ICmp(predicate), lhs, rhs)
    }

    /// `fcmp`
    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        self.compare(Op::FCmp(predicate), lhs, rhs)
    }

    /// `select`
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Op::Select, self.ed.type_of(if_true), &[condition, if_true, if_false])
    }

    /// `freeze`
    pub fn freeze(&mut self, value: Value) -> Value {
        self.value(Op::Freeze, self.ed.type_of(value), &[value])
    }

    /// An `alloca` of one value.
    pub fn alloca(&mut self, ty: Type, align: Align) -> Value {
        let cx = self.ed.cx;
        self.value(Op::alloca(ty, align), Type::pointer(cx.data_layout().alloca_space), &[cx.int(Type::I32, 1)])
    }

    /// A plain `load`.
    pub fn load(&mut self, ty: Type, pointer: Value, align: Align) -> Value {
        self.value(Op::Load(Access::plain(align)), ty, &[pointer])
    }

    /// A plain `store`.
    pub fn store(&mut self, value: Value, pointer: Value, align: Align) -> Inst {
        self.statement(Op::Store(Access::plain(align)), &[value, pointer])
    }

    /// A scalar `getelementptr`.
    pub fn gep(&mut self, flags: Flags, source: Type, pointer: Value, indices: &[Value]) -> Value {
        let operands: SmallVec<[Value; 4]> = [pointer].into_iter().chain(indices.iter().copied()).collect();
        self.emit(Op::Gep(source), self.ed.type_of(pointer), flags, &operands).into()
    }

    /// The address `offset` bytes further into the object that `pointer` points into.
    pub fn field_address(&mut self, pointer: Value, offset: u64) -> Value {
        if offset == 0 {
            return pointer;
        }
        let offset = self.ed.cx.int(self.ed.cx.index_type(self.ed.type_of(pointer)), offset as i64);
        self.gep(Flags::INBOUNDS | Flags::NUSW | Flags::NUW, Type::I8, pointer, &[offset])
    }

    /// `extractvalue` along a path of indices.
    pub fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Value {
        let cx = self.ed.cx;
        let ty = path.iter().try_fold(self.ed.type_of(aggregate), |ty, &index| cx.element_type(ty, index.into()));
        self.with_path(Op::ExtractValue, ty.expect("the path is valid"), &[aggregate], path)
    }

    /// `insertvalue` along a path of indices.
    pub fn insert_value(&mut self, aggregate: Value, value: Value, path: &[u32]) -> Value {
        self.with_path(Op::InsertValue, self.ed.type_of(aggregate), &[aggregate, value], path)
    }

    fn with_path(&mut self, op: Op, ty: Type, values: &[Value], path: &[u32]) -> Value {
        let indices = path.iter().map(|&index| self.ed.cx.int(Type::I32, index.into()));
        let operands: SmallVec<[Value; 4]> = values.iter().copied().chain(indices).collect();
        self.value(op, ty, &operands)
    }

    /// `extractelement` of a constant lane.
    pub fn extract_element(&mut self, vector: Value, lane: u32) -> Value {
        let cx = self.ed.cx;
        self.value(
            Op::ExtractElement,
            cx.scalar_type(self.ed.type_of(vector)),
            &[vector, cx.int(Type::I64, lane.into())],
        )
    }

    /// `insertelement` at a constant lane.
    pub fn insert_element(&mut self, vector: Value, value: Value, lane: u32) -> Value {
        self.value(Op::InsertElement, self.ed.type_of(vector), &[vector, value, self.ed.cx.int(Type::I64, lane.into())])
    }

    /// `shufflevector` of fixed vectors; `None` is a poison lane.
    pub fn shuffle(&mut self, first: Value, second: Value, lanes: &[Option<u32>]) -> Value {
        let cx = self.ed.cx;
        let lane =
            |lane: &Option<u32>| lane.map_or_else(|| cx.poison(Type::I32), |lane| cx.int(Type::I32, lane.into()));
        let mask: SmallVec<[Value; 16]> = lanes.iter().map(lane).collect();
        let shape = |element| cx.vector_type_of(VectorType { element, len: lanes.len() as u32, scalable: false });
        let ty = shape(cx.scalar_type(self.ed.type_of(first)));
        self.value(Op::ShuffleVector, ty, &[first, second, cx.aggregate(shape(Type::I32), &mask)])
    }

    /// A `call` as `info` describes it.
    pub fn call_with(&mut self, info: CallInfo, callee: Value, args: &[Value]) -> Inst {
        let cx = self.ed.cx;
        let result = cx.signature(info.function_type).result;
        let operands: SmallVec<[Value; 8]> = [callee].into_iter().chain(args.iter().copied()).collect();
        self.emit(Op::Call(cx.intern_call_info(info)), result, Flags::empty(), &operands)
    }

    /// A `call` of a function or intrinsic whose parameters are the types of `args`.
    pub fn call(&mut self, callee: impl Into<Value>, result: Type, args: &[Value]) -> Value {
        self.call_with(self.plain_call(result, args), callee.into(), args).into()
    }

    fn plain_call(&self, result: Type, args: &[Value]) -> CallInfo {
        let params: SmallVec<[Type; 8]> = args.iter().map(|&arg| self.ed.type_of(arg)).collect();
        CallInfo::new(self.ed.cx.function_type(result, &params, false))
    }

    /// A `memcpy`, `memmove` or `memset` that is not volatile. `aligns` has the alignment of each pointer.
    pub fn bulk_memory(&mut self, intrinsic: Intrinsic, to: Value, from: Value, len: Value, aligns: &[Align]) -> Inst {
        let cx = self.ed.cx;
        let args = [to, from, len, Value::FALSE];
        let attr = |align: &Align| cx.attr_set([Attr::Keyword(AttrKind::Align, AttrValue::Int(align.bytes()))]);
        let attrs = cx.attr_list(AttrSet::EMPTY, AttrSet::EMPTY, aligns.iter().map(attr));
        self.call_with(CallInfo { attrs, ..self.plain_call(Type::VOID, &args) }, intrinsic.into(), &args)
    }

    /// `br`
    pub fn br(&mut self, target: Block) -> Inst {
        self.statement(Op::Br, &[target.into()])
    }

    /// A conditional `br`.
    pub fn cond_br(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.statement(Op::CondBr, &[condition, if_true.into(), if_false.into()])
    }

    /// `switch`
    pub fn switch(&mut self, value: Value, default: Block, cases: impl IntoIterator<Item = (Value, Block)>) -> Inst {
        let cases = cases.into_iter().flat_map(|(case, target)| [case, target.into()]);
        self.statement(Op::Switch, &[value, default.into()].into_iter().chain(cases).collect::<Vec<_>>())
    }

    /// `ret`
    pub fn ret(&mut self, value: Option<Value>) -> Inst {
        self.statement(Op::Ret, value.as_slice())
    }

    /// `unreachable`
    pub fn unreachable(&mut self) -> Inst {
        self.statement(Op::Unreachable, &[])
    }
}
