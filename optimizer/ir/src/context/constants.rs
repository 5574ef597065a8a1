//! Constants. Each has one form, so comparing handles compares values.

use rustc_hash::FxHashSet;

use super::{Context, Md, MdOperand, Symbol, Type, TypeKind};
use crate::{ApInt, Flags, Global, Intrinsic, Op, Value};

/// An operation on constants that only the linker can finish, such as an offset from a global.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    /// The operation. Its operands are laid out as for an instruction.
    pub op: Op,
    /// Its flags.
    pub flags: Flags,
    /// Its operands.
    pub operands: Box<[Value]>,
    /// The `inrange(start, end)` of a `getelementptr`.
    pub in_range: Option<(i64, i64)>,
}

/// Inline assembly, as a callee.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    /// The assembly text.
    pub template: Symbol,
    /// The constraints on operands and results.
    pub constraints: Symbol,
    /// `sideeffect`
    pub side_effect: bool,
    /// `alignstack`
    pub align_stack: bool,
    /// `inteldialect`
    pub intel_dialect: bool,
    /// `unwind`
    pub unwind: bool,
}

/// What a constant [`Value`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Const<'a> {
    /// A scalar integer.
    Int(ApInt),
    /// The bits of a scalar floating-point number.
    Float(u128),
    /// `null`, `none` or `zeroinitializer`; never of a scalar integer or floating-point type.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// The elements of a struct, array or vector that none of the other forms fits.
    Aggregate(&'a [Value]),
    /// An array of `i8` numbers that are not all zero.
    Bytes(&'a [u8]),
    /// A vector with this in every lane; it is not zero, undef or poison.
    Splat(Value),
    /// The address of a global.
    Global(Global),
    /// A known intrinsic, as a callee. The call's function type says which overload.
    Intrinsic(Intrinsic),
    /// A function named by a code generator, which the module need not declare.
    External(Symbol),
    /// A constant expression.
    Expr(&'a ConstExpr),
    /// The address of the block that has this label in this function; see [`Body::labelled`](crate::Body::labelled).
    BlockAddress(Global, Symbol),
    /// `dso_local_equivalent`
    DsoLocalEquivalent(Global),
    /// `no_cfi`
    NoCfi(Global),
    /// `ptrauth`, with the operands that were written.
    PtrAuth(&'a [Value]),
    /// Inline assembly.
    Asm(InlineAsm),
    /// An argument of type `metadata`. One that wraps a local value is that value itself.
    Metadata(MdOperand),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Stored {
    Int(ApInt),
    Float(u128),
    Zero,
    Undef,
    Poison,
    Aggregate(Box<[Value]>),
    Bytes(Box<[u8]>),
    Splat(Value),
    External(Symbol),
    Expr(ConstExpr),
    BlockAddress(Global, Symbol),
    DsoLocalEquivalent(Global),
    NoCfi(Global),
    PtrAuth(Box<[Value]>),
    Asm(InlineAsm),
    Metadata(MdOperand),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ConstData {
    ty: Type,
    stored: Stored,
}

/// Making constants. None of these folds; see `fold` for that.
impl Context {
    fn intern_const(&self, ty: Type, stored: Stored) -> Value {
        Value::interned(self.constants.intern(ConstData { ty, stored }))
    }

    /// The integer `value`, truncated or sign-extended to `ty`; a splat if `ty` is a vector of integers.
    #[inline]
    pub fn int(&self, ty: Type, value: i64) -> Value {
        let Some(width) = ty.int_width() else {
            assert!(ty.is_vector(), "{ty:?} is not an integer type");
            return self.splat(ty, self.int(self.scalar_type(ty), value));
        };
        let unused = 64u32.saturating_sub(width);
        Value::small_int(width, value << unused >> unused)
            .unwrap_or_else(|| self.intern_const(ty, Stored::Int(ApInt::from_i64(width, value))))
    }

    /// The scalar integer `value`.
    pub fn ap_int(&self, value: ApInt) -> Value {
        let width = value.width();
        let small = value.to_i64().and_then(|signed| Value::small_int(width, signed));
        small.unwrap_or_else(|| self.intern_const(Type::int(width), Stored::Int(value)))
    }

    /// The floating-point number with these bits; a splat if `ty` is a vector.
    pub fn float(&self, ty: Type, bits: u128) -> Value {
        self.splat(ty, self.intern_const(self.scalar_type(ty), Stored::Float(bits)))
    }

    /// The value of `ty` whose bits are all zero, or `none` for a token.
    pub fn zero(&self, ty: Type) -> Value {
        match self.type_kind(ty) {
            TypeKind::Int(_) => self.int(ty, 0),
            TypeKind::Float(_) => self.float(ty, 0),
            _ => self.intern_const(ty, Stored::Zero),
        }
    }

    /// `undef`
    pub fn undef(&self, ty: Type) -> Value {
        self.intern_const(ty, Stored::Undef)
    }

    /// `poison`
    pub fn poison(&self, ty: Type) -> Value {
        self.intern_const(ty, Stored::Poison)
    }

    /// The vector of type `ty` with the constant `lane` in every lane; `lane` itself if `ty` is no vector.
    pub fn splat(&self, ty: Type, lane: Value) -> Value {
        if !ty.is_vector() {
            return lane;
        }
        match self.stored(lane) {
            Some(Stored::Undef) => self.undef(ty),
            Some(Stored::Poison) => self.poison(ty),
            _ if self.is_zero(lane) => self.zero(ty),
            _ => self.intern_const(ty, Stored::Splat(lane)),
        }
    }

    /// The struct, array or fixed vector with these constant elements.
    pub fn aggregate(&self, ty: Type, elements: &[Value]) -> Value {
        let all = |test: fn(&Stored) -> bool| elements.iter().all(|&element| self.stored(element).is_some_and(test));
        if elements.iter().all(|&element| self.is_zero(element)) {
            return self.zero(ty);
        } else if all(|stored| matches!(stored, Stored::Poison)) {
            return self.poison(ty);
        } else if all(|stored| matches!(stored, Stored::Undef)) {
            return self.undef(ty);
        } else if ty.is_vector() && elements.iter().all(|&element| element == elements[0]) {
            return self.splat(ty, elements[0]);
        } else if let TypeKind::Array { element: Type::I8, .. } = self.type_kind(ty)
            && let Some(bytes) = elements.iter().map(|element| Some(element.as_small_int()?.1 as u8)).collect()
        {
            return self.intern_const(ty, Stored::Bytes(bytes));
        }
        self.intern_const(ty, Stored::Aggregate(elements.into()))
    }

    /// The array of `i8` with these bytes.
    pub fn byte_array(&self, bytes: &[u8]) -> Value {
        let ty = self.array_type(Type::I8, bytes.len() as u64);
        if bytes.iter().all(|&byte| byte == 0) {
            self.zero(ty)
        } else {
            self.intern_const(ty, Stored::Bytes(bytes.into()))
        }
    }

    /// A constant expression of type `ty`.
    pub fn const_expr(&self, ty: Type, expr: ConstExpr) -> Value {
        self.intern_const(ty, Stored::Expr(expr))
    }

    /// A function that a code generator calls by name.
    pub fn external(&self, name: &str) -> Value {
        self.intern_const(Type::PTR, Stored::External(self.symbol(name)))
    }

    /// The address of a labelled block.
    pub fn block_address(&self, function: Global, label: Symbol) -> Value {
        self.intern_const(self.global(function).pointer_type(), Stored::BlockAddress(function, label))
    }

    /// `dso_local_equivalent @global`
    pub fn dso_local_equivalent(&self, global: Global) -> Value {
        self.intern_const(self.global(global).pointer_type(), Stored::DsoLocalEquivalent(global))
    }

    /// `no_cfi @global`
    pub fn no_cfi(&self, global: Global) -> Value {
        self.intern_const(self.global(global).pointer_type(), Stored::NoCfi(global))
    }

    /// `ptrauth (operands)`; the first operand is the pointer.
    pub fn ptr_auth(&self, operands: &[Value]) -> Value {
        self.intern_const(self.const_type(operands[0]), Stored::PtrAuth(operands.into()))
    }

    /// Inline assembly as a callee.
    pub fn inline_asm(&self, asm: InlineAsm) -> Value {
        self.intern_const(Type::PTR, Stored::Asm(asm))
    }

    /// All inline assembly so far, used or not, in no fixed order.
    pub fn inline_assemblies(&self) -> impl Iterator<Item = InlineAsm> {
        let stored = (0..self.constants.len() as u32).map(|index| &self.constants.get(index).stored);
        stored.filter_map(|stored| if let Stored::Asm(asm) = *stored { Some(asm) } else { None })
    }

    /// Metadata as an argument.
    pub fn metadata_value(&self, operand: MdOperand) -> Value {
        self.intern_const(Type::METADATA, Stored::Metadata(operand))
    }
}

/// Looking at constants. Each query takes any value, and one that is not constant matches nothing.
impl Context {
    #[inline]
    fn stored(&self, value: Value) -> Option<&Stored> {
        Some(&self.constants.get(value.as_interned()?).stored)
    }

    /// The type of a constant. Panics on any other value.
    #[inline]
    pub fn const_type(&self, value: Value) -> Type {
        if let Some((width, _)) = value.as_small_int() {
            Type::int(width)
        } else if let Some(index) = value.as_interned() {
            self.constants.get(index).ty
        } else if let Some(global) = value.as_global() {
            self.global(global).pointer_type()
        } else {
            assert!(value.is_const(), "{value:?} is not a constant");
            Type::pointer(self.data_layout.program_space)
        }
    }

    /// What constant `value` is.
    pub fn constant(&self, value: Value) -> Option<Const<'_>> {
        let Some(stored) = self.stored(value) else {
            let int = value.as_small_int().map(|(width, signed)| Const::Int(ApInt::from_i64(width, signed)));
            return int.or(value.as_global().map(Const::Global)).or(value.as_intrinsic().map(Const::Intrinsic));
        };
        Some(match *stored {
            Stored::Int(ref int) => Const::Int(int.clone()),
            Stored::Float(bits) => Const::Float(bits),
            Stored::Zero => Const::Zero,
            Stored::Undef => Const::Undef,
            Stored::Poison => Const::Poison,
            Stored::Aggregate(ref elements) => Const::Aggregate(elements),
            Stored::Bytes(ref bytes) => Const::Bytes(bytes),
            Stored::Splat(lane) => Const::Splat(lane),
            Stored::External(name) => Const::External(name),
            Stored::Expr(ref expr) => Const::Expr(expr),
            Stored::BlockAddress(function, label) => Const::BlockAddress(function, label),
            Stored::DsoLocalEquivalent(global) => Const::DsoLocalEquivalent(global),
            Stored::NoCfi(global) => Const::NoCfi(global),
            Stored::PtrAuth(ref operands) => Const::PtrAuth(operands),
            Stored::Asm(asm) => Const::Asm(asm),
            Stored::Metadata(operand) => Const::Metadata(operand),
        })
    }

    /// A scalar integer constant.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<ApInt> {
        match (value.as_small_int(), self.stored(value)) {
            (Some((width, signed)), _) => Some(ApInt::from_i64(width, signed)),
            (_, Some(Stored::Int(int))) => Some(int.clone()),
            _ => None,
        }
    }

    /// A scalar integer constant read as signed, if that fits.
    #[inline]
    pub fn as_i64(&self, value: Value) -> Option<i64> {
        match (value.as_small_int(), self.stored(value)) {
            (Some((_, signed)), _) => Some(signed),
            (_, Some(Stored::Int(int))) => int.to_i64(),
            _ => None,
        }
    }

    /// A scalar integer constant read as unsigned, if that fits.
    #[inline]
    pub fn as_u64(&self, value: Value) -> Option<u64> {
        match (value.as_small_int(), self.stored(value)) {
            (Some((width @ ..=64, signed)), _) => Some(signed as u64 & u64::MAX >> (64 - width)),
            (Some((_, signed)), _) => signed.try_into().ok(),
            (_, Some(Stored::Int(int))) => int.to_u64(),
            _ => None,
        }
    }

    /// The bits of a scalar floating-point constant.
    pub fn as_float(&self, value: Value) -> Option<u128> {
        match self.stored(value)? {
            Stored::Float(bits) => Some(*bits),
            _ => None,
        }
    }

    /// A constant expression.
    #[inline]
    pub fn as_expr(&self, value: Value) -> Option<&ConstExpr> {
        match self.stored(value)? {
            Stored::Expr(expr) => Some(expr),
            _ => None,
        }
    }

    /// The node in an argument of type `metadata`.
    pub fn as_metadata_node(&self, value: Value) -> Option<Md> {
        match self.stored(value)? {
            Stored::Metadata(operand) => operand.as_node(),
            _ => None,
        }
    }

    /// The value in every lane of a constant vector, unless that is undef or poison.
    pub fn splat_value(&self, value: Value) -> Option<Value> {
        let data = self.constants.get(value.as_interned()?);
        match data.stored {
            Stored::Splat(lane) => Some(lane),
            Stored::Zero => Some(self.zero(self.as_vector(data.ty)?.element)),
            _ => None,
        }
    }

    /// Whether every bit is zero.
    #[inline]
    pub fn is_zero(&self, value: Value) -> bool {
        match (value.as_small_int(), self.stored(value)) {
            (Some((_, signed)), _) => signed == 0,
            (_, Some(Stored::Int(int))) => int.is_zero(),
            (_, stored) => matches!(stored, Some(Stored::Zero | Stored::Float(0))),
        }
    }

    /// Whether this is `poison` as a whole.
    #[inline]
    pub fn is_poison(&self, value: Value) -> bool {
        matches!(self.stored(value), Some(Stored::Poison))
    }

    /// Whether this is `undef` or `poison` as a whole.
    #[inline]
    pub fn is_undef_or_poison(&self, value: Value) -> bool {
        matches!(self.stored(value), Some(Stored::Undef | Stored::Poison))
    }

    /// Field, element or lane `index` of a constant, if it is in range and known.
    pub fn element(&self, value: Value, index: u64) -> Option<Value> {
        let data = self.constants.get(value.as_interned()?);
        let len = self.element_count(data.ty).or_else(|| Some(self.as_vector(data.ty)?.len.into()))?;
        let ty = self.element_type(data.ty, index).filter(|_| index < len)?;
        match &data.stored {
            Stored::Zero => Some(self.zero(ty)),
            Stored::Undef => Some(self.undef(ty)),
            Stored::Poison => Some(self.poison(ty)),
            Stored::Aggregate(elements) => Some(elements[index as usize]),
            Stored::Bytes(bytes) => Some(self.int(ty, bytes[index as usize].into())),
            Stored::Splat(lane) => Some(*lane),
            _ => None,
        }
    }

    /// The constants that `value` is directly made of.
    #[inline]
    pub fn const_operands(&self, value: Value) -> &[Value] {
        match self.stored(value) {
            Some(Stored::Aggregate(operands) | Stored::PtrAuth(operands)) => operands,
            Some(Stored::Expr(expr)) => &expr.operands,
            Some(Stored::Splat(inner) | Stored::Metadata(MdOperand::Value(inner))) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// Adds the globals inside a constant to `found`, skipping the compound constants in `seen`. Metadata does not count.
    #[inline]
    pub fn globals_in(&self, constant: Value, seen: &mut FxHashSet<Value>, found: &mut Vec<Global>) {
        found.extend(self.named_global(constant));
        if self.const_operands(constant).is_empty() {
            return;
        }
        let mut work = vec![constant];
        while let Some(compound) = work.pop() {
            if !seen.insert(compound) || matches!(self.constant(compound), Some(Const::Metadata(_))) {
                continue;
            }
            for &part in self.const_operands(compound) {
                found.extend(self.named_global(part));
                work.extend(Some(part).filter(|&part| !self.const_operands(part).is_empty()));
            }
        }
    }

    /// The global that `value` itself names, as its address or through `blockaddress` and the like.
    #[inline]
    pub fn named_global(&self, value: Value) -> Option<Global> {
        match self.stored(value) {
            Some(&(Stored::BlockAddress(id, _) | Stored::DsoLocalEquivalent(id) | Stored::NoCfi(id))) => Some(id),
            _ => value.as_global(),
        }
    }
}
