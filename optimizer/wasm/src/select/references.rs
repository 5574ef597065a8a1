//! What lies outside memory: references, and the globals and locals that the IR reaches by loads and stores.

use cranelift_entity::EntityRef;
use llathe_ir::{CastOp, Inst, IntPredicate, Intrinsic, Op as IrOp, Type, Value};

use super::memory::size_of;
use super::{Operation, Selected, Selector, UpperBits, width};
use crate::ValType;
use crate::code::{FUNCTION_TABLE, Op, opcode};
use crate::module::Target;
use crate::ssa::Kind;
use crate::types::{FUNCREF, VARIABLE_SPACE, is_reference};

/// The locals of allocas are parking places, numbered above those of any call's results.
const FIRST_LOCAL: u32 = 1 << 16;

/// Whether a pointer of this type leads to something other than memory, or to nothing.
#[inline]
fn is_no_address(ty: Type) -> bool {
    ty == Type::pointer(VARIABLE_SPACE) || is_reference(ty)
}

impl Selector<'_> {
    /// Whether an access of a `ty` through `pointer` cannot be a load or a store of WebAssembly.
    #[inline]
    pub(super) fn is_outside_memory(&self, pointer: Value, ty: Type) -> bool {
        is_reference(ty) || is_no_address(self.f.type_of(pointer))
    }

    /// The allocated type, if `pointer` is an `alloca` that has to be a local.
    pub(super) fn local_type(&self, pointer: Value) -> Option<Type> {
        let (IrOp::Alloca { allocated, .. }, _) = self.f.def(pointer)? else { return None };
        self.is_outside_memory(pointer, allocated).then_some(allocated)
    }

    /// Fails unless such an `alloca` is only read and written whole.
    pub(super) fn check_local(&mut self, alloca: Inst, allocated: Type) -> Option<Selected> {
        let (f, address) = (self.f, Value::from(alloca));
        let is_whole =
            |ty: Type| ty == allocated || !is_reference(allocated) && ty.is_vector() && allocated.is_vector();
        let fits = |user| match f.op(user) {
            IrOp::Load(_) => is_whole(f.result_type(user)),
            IrOp::Store(_) => f.operand(user, 0) != address && is_whole(f.type_of(f.operand(user, 0))),
            _ => f.intrinsic(user).is_some_and(Intrinsic::is_lifetime_marker),
        };
        let is_local = self.cx.as_u64(f.operand(alloca, 0)) == Some(1) && f.users(alloca).all(fits);
        (!is_local).then(|| self.fail(Type::PTR, "this `alloca` has to be a WebAssembly local, which has no address"))
    }

    /// The instruction that reads or writes a `ty` at `pointer`, and the type of the global or local.
    fn variable_access(&self, pointer: Value, ty: Type, writes: bool) -> Result<(Op, ValType), String> {
        let own = ValType::of(ty);
        if let Some(alloca) = pointer.as_inst().filter(|_| self.local_type(pointer).is_some()) {
            let number = FIRST_LOCAL + alloca.index() as u32;
            return Ok((if writes { Op::Park(own, number) } else { Op::Unpark(own, number) }, own));
        }
        let (id, storage) = match pointer.as_global().map(|id| (id, self.module.target(id))) {
            Some((id, Target::Storage(storage))) => (id, storage),
            Some((_, Target::Unusable(why))) => return Err(why.clone()),
            _ if is_reference(self.f.type_of(pointer)) => return Err("a reference points to no memory".into()),
            _ if !is_no_address(self.f.type_of(pointer)) => {
                return Err("memory cannot hold a reference; keep it in a local, a global or a table".into());
            }
            _ => return Err("a WebAssembly global has no address, so an access has to name it".into()),
        };
        let bits = |ty| if ValType::of(ty) == ValType::I32 { width(ty) } else { ty.int_width().unwrap_or(0) };
        let fits = |&(_, held): &(Op, ValType)| {
            let is_partial = writes && bits(ty) != 0 && bits(ty) < bits(self.cx.global(id).value_type);
            let is_number = |ty: ValType| !ty.is_reference();
            let has_same_bits = is_number(held) && is_number(own) && size_of(held) == size_of(own);
            let is_low_half = !writes && (held, own) == (ValType::I64, ValType::I32);
            (held == own || has_same_bits && bits(ty).is_multiple_of(32) || is_low_half) && !is_partial
        };
        let access = storage.access(if writes { opcode::GLOBAL_SET } else { opcode::GLOBAL_GET }).filter(fits);
        let verb = if writes { "written" } else { "read" };
        access.ok_or_else(|| {
            format!("@{} is a WebAssembly global or table, and cannot be {verb} like this", self.cx.global_name(id))
        })
    }

    pub(super) fn select_get(&mut self, pointer: Value, ty: Type) -> Selected {
        match self.variable_access(pointer, ty, false) {
            Ok((op, held)) => {
                self.parks |= matches!(op, Op::Unpark(..));
                let value = self.emit(Kind::Read, op, Some(held), &[]);
                Selected::plain(self.reinterpret(value, ValType::of(ty)))
            }
            Err(why) => self.fail(ty, why),
        }
    }

    pub(super) fn select_set(&mut self, pointer: Value, stored: Value) {
        match self.variable_access(pointer, self.f.type_of(stored), true) {
            Ok((op, held)) => {
                self.parks |= matches!(op, Op::Park(..));
                let value = self.get(stored).value;
                let value = self.reinterpret(value, held);
                self.emit(Kind::Write, op, None, &[value]);
            }
            Err(why) => drop(self.fail(Type::I32, why)),
        }
    }

    /// A cast, comparison or `getelementptr` that takes or gives a reference.
    pub(super) fn select_on_reference(&mut self, Operation { op, ty, operands, .. }: Operation) -> Selected {
        let is_null = |value| self.cx.is_zero(value) || self.cx.is_undef_or_poison(value);
        match (op, operands) {
            (IrOp::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)), &[a, b]) if is_null(a) || is_null(b) => {
                let test = self.apply(opcode::REF_IS_NULL, &[if is_null(a) { b } else { a }]).value;
                let value = if predicate == IntPredicate::Eq { test } else { self.pure(opcode::EQZ.0, &[test]) };
                Selected::new(value, UpperBits::BOOLEAN)
            }
            (IrOp::ICmp(_), _) => self.fail(ty, "a reference can only be compared with null, for equality"),
            (IrOp::Cast(CastOp::BitCast), &[source]) => self.get(source),
            (IrOp::Cast(CastOp::AddrSpaceCast), &[source]) if ty == FUNCREF && self.f.type_of(source) == Type::PTR => {
                let slot = self.get(source).value;
                let get = Op::Table(opcode::TABLE_GET, FUNCTION_TABLE);
                Selected::plain(self.emit(Kind::Read, get, Some(ValType::FuncRef), &[slot]))
            }
            _ => self.fail(ty, format!("`{}` cannot be compiled for a reference, which has no bits", op.keyword())),
        }
    }
}
