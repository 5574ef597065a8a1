//! The state of one function's legalization, and the choice of a rule for each operation.
//!
//! Methods take `&self`, so that a rule can nest the operations that it emits as a formula would.

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};

use llathe_ir::{Align, CastOp, Context, Editor, Flags, Inst, Op, Type, Value, fold};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::parts::Split;
use super::shape::Shape;
use super::{Legalized, abi, scan};
use crate::{Error, Features};

/// A short list of values.
pub(super) type Values = SmallVec<[Value; 4]>;

/// How deep rules may nest. Aggregates and constant expressions add a level for each of their own.
const MAX_DEPTH: u32 = 100;
/// The steps that any function may take, and those that it may take on top for each instruction that it has.
const BASE_FUEL: usize = 1 << 22;
const FUEL_PER_INST: usize = 1 << 10;

pub(super) struct Lowering<'e, 'a> {
    pub cx: &'a Context,
    pub features: Features,
    /// The type of a `v128`. Only the rules for SIMD emit instructions of this type; they never lower them again.
    pub register: Type,
    editor: RefCell<&'e mut Editor<'a>>,
    /// New instructions go before this one.
    pub point: Cell<Inst>,
    /// The flags of the instruction being lowered.
    pub flags: Cell<Flags>,
    /// The parts of each value of illegal type that is not constant.
    pub splits: RefCell<FxHashMap<Value, Split>>,
    /// The pointer through which the function returns its result.
    pub result_pointer: Cell<Option<Value>>,
    /// The pointer to the function's variadic arguments.
    pub variadic_pointer: Cell<Option<Value>>,
    /// The alloca behind [`scratch`](Self::scratch), with its size and alignment.
    pub scratch: Cell<Option<(Inst, u64, Align)>>,
    pub output: RefCell<Legalized>,
    /// The first thing that went wrong. Rules run on to the end of the instruction, with poison for a result.
    pub error: OnceCell<Error>,
    depth: Cell<u32>,
    fuel: Cell<usize>,
}

impl<'e, 'a> Lowering<'e, 'a> {
    pub fn new(ed: &'e mut Editor<'a>, features: Features) -> Self {
        Self {
            cx: ed.cx,
            features,
            register: abi::register_type(ed.cx),
            point: Cell::new(ed.first_non_phi(ed.entry())),
            flags: Cell::default(),
            splits: RefCell::default(),
            result_pointer: Cell::default(),
            variadic_pointer: Cell::default(),
            scratch: Cell::default(),
            output: RefCell::default(),
            error: OnceCell::new(),
            depth: Cell::new(0),
            fuel: Cell::new(BASE_FUEL.saturating_add(FUEL_PER_INST.saturating_mul(ed.inst_count()))),
            editor: RefCell::new(ed),
        }
    }

    /// The function, to read. The borrow must end before anything is emitted.
    pub fn f(&self) -> Ref<'_, Editor<'a>> {
        Ref::map(self.editor.borrow(), |ed| &**ed)
    }

    /// The function, to change.
    pub fn ed(&self) -> RefMut<'_, Editor<'a>> {
        RefMut::map(self.editor.borrow_mut(), |ed| &mut **ed)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.f().type_of(value)
    }

    pub fn shape(&self, ty: Type) -> Shape {
        Shape::of(self.cx, ty, self.features.simd128())
    }

    /// Records an error, and gives a stand-in for the result.
    pub fn fail(&self, ty: Type, message: impl Into<String>) -> Value {
        self.error.get_or_init(|| Error::new(message).at(self.f().pos(self.point.get())));
        self.cx.poison(ty)
    }

    /// What an operation without a result gives.
    pub fn nothing(&self) -> Value {
        Value::FALSE
    }

    /// Counts work against the function's budget.
    pub fn spend(&self, steps: usize) {
        self.fuel.set(self.fuel.get().saturating_sub(steps));
    }

    /// Applies a rule, unless something has gone wrong or a budget has run out.
    pub fn apply(&self, ty: Type, rule: impl FnOnce() -> Value) -> Value {
        if self.error.get().is_some() || self.depth.get() > MAX_DEPTH || self.fuel.get() == 0 {
            return self.fail(ty, "splitting its large values into WebAssembly's would take too much code");
        }
        self.depth.set(self.depth.get() + 1);
        let result = rule();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// Emits an instruction as it is.
    pub fn emit_legal(&self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.spend(1);
        self.ed().before(self.point.get()).emit(op, ty, Flags::empty(), operands).into()
    }

    /// Emits any operation but a call or a phi, lowered as far as it has to be.
    pub fn emit(&self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let folded = fold::operation(self.cx, op, Flags::empty(), ty, operands);
        if let Some(constant) = folded.filter(|&constant| self.cx.as_expr(constant).is_none()) {
            constant
        } else if scan::is_legal_operation(self.f().view(), op, ty, operands) {
            self.simplify(op, ty, operands).unwrap_or_else(|| self.emit_legal(op, ty, operands))
        } else {
            self.apply(ty, || self.lower(op, ty, operands))
        }
    }

    fn lower(&self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match (op, operands) {
            (Op::Load(access), &[pointer]) if access.ordering.is_none() => self.lower_load(ty, pointer, access),
            (Op::Store(access), &[value, pointer]) if access.ordering.is_none() => {
                self.lower_store(value, pointer, access)
            }
            (Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(..), _) => {
                self.lower_atomic(op, ty, operands)
            }
            (Op::Alloca { .. }, &[count]) => self.emit(op, ty, &[self.resize(count, Type::I32, false)]),
            (Op::Gep(source), _) => self.lower_gep(source, ty, operands),
            (Op::VaArg, &[list]) => self.next_variadic(ty, list),
            (Op::Ret, &[value]) => self.lower_return(value),
            (Op::Switch, _) => self.lower_switch(operands),
            (Op::Freeze, &[value]) => self.map_leaves(ty, &[value], |ty, leaves| self.freeze_leaf(ty, leaves[0])),
            (Op::Select, &[condition, yes, no]) if self.type_of(condition) == Type::I1 => {
                self.map_leaves(ty, &[yes, no], |ty, leaves| self.select_leaf(ty, condition, leaves[0], leaves[1]))
            }
            (Op::ExtractValue, [aggregate, path @ ..]) => self.extract_member(*aggregate, path),
            (Op::InsertValue, [aggregate, value, path @ ..]) => self.insert_member(*aggregate, *value, path),
            (Op::ExtractElement, &[vector, index]) => self.extract_element(vector, index),
            (Op::InsertElement, &[vector, value, index]) => self.insert_element(vector, value, index),
            (Op::ShuffleVector, &[first, second, mask]) => self.lower_shuffle(ty, first, second, mask),
            (Op::Cast(CastOp::BitCast), &[value]) => self.lower_bitcast(value, ty),
            (Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select, _) if ty.is_vector() => {
                let native = self.simd_operation(op, ty, operands);
                native.unwrap_or_else(|| self.lanewise(ty, operands, |ty, lanes| self.emit(op, ty, lanes)))
            }
            (Op::Binary(op), &[a, b]) if op.is_float() => self.float_binary(op, a, b),
            (Op::Binary(op), &[a, b]) => self.wide_binary(op, a, b),
            (Op::FNeg, &[value]) => self.negate_float(value),
            (Op::ICmp(predicate), &[a, b]) => self.wide_compare(predicate, a, b),
            (Op::FCmp(predicate), &[a, b]) => self.soft_compare(predicate, a, b),
            (Op::Cast(op), &[value]) => self.lower_cast(op, value, ty),
            _ => self.fail(ty, format!("`{}` cannot be compiled to WebAssembly", op.keyword())),
        }
    }

    /// A register holds the same bits each time it is read, but an undefined constant must pick some.
    fn freeze_leaf(&self, ty: Type, leaf: Value) -> Value {
        match ty == self.register {
            true if self.cx.is_undef_or_poison(leaf) => self.cx.zero(ty),
            true => leaf,
            false => self.emit(Op::Freeze, ty, &[leaf]),
        }
    }

    fn select_leaf(&self, ty: Type, condition: Value, yes: Value, no: Value) -> Value {
        let operands = [condition, yes, no];
        self.simplify(Op::Select, ty, &operands).unwrap_or_else(|| self.emit_legal(Op::Select, ty, &operands))
    }
}
