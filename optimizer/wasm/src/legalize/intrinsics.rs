//! The choice of a rule for each known intrinsic, and those that only guide the optimizer.

use llathe_ir::{Flags, FloatPredicate, Intrinsic, Op, Type, Value, fold};

use super::lowering::{Lowering, Values};
use super::scan;

impl Lowering<'_, '_> {
    /// Emits a call of an intrinsic, lowered as far as it has to be.
    pub fn intrinsic(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Value {
        if scan::is_legal_intrinsic(self.f().view(), id, ty, args) {
            self.spend(1);
            return self
                .fold_intrinsic(id, ty, args)
                .unwrap_or_else(|| self.ed().before(self.point.get()).call(id, ty, args));
        }
        self.apply(ty, || {
            let lowered = self
                .special_intrinsic(id, ty, args)
                .or_else(|| self.reduce(id, args))
                .or_else(|| self.simd_intrinsic(id, ty, args))
                .or_else(|| self.integer_intrinsic(id, ty, args))
                .or_else(|| self.float_intrinsic(id, ty, args));
            lowered.unwrap_or_else(|| self.intrinsic_by_lane(id, ty, args))
        })
    }

    fn fold_intrinsic(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
        args.iter().all(|arg| arg.is_const()).then_some(())?;
        let types: Vec<Type> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let info = self.cx.intern_call_info(llathe_ir::CallInfo::new(self.cx.function_type(ty, &types, false)));
        let operands: Values = [id.into()].into_iter().chain(args.iter().copied()).collect();
        fold::operation(self.cx, Op::Call(info), Flags::empty(), ty, &operands)
    }

    fn intrinsic_by_lane(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Value {
        let is_target_specific = id.keyword().starts_with("wasm.");
        if is_target_specific && !self.features.simd128() {
            self.fail(ty, format!("llvm.{id} needs the target feature +simd128"))
        } else if ty.is_vector() && id.is_pure() && !is_target_specific {
            self.lanewise(ty, args, |ty, lanes| self.intrinsic(id, ty, lanes))
        } else {
            self.fail(ty, format!("llvm.{id} cannot be compiled to WebAssembly with these types"))
        }
    }

    fn special_intrinsic(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
        use Intrinsic::*;
        Some(match (id, args) {
            _ if id.is_marker() || id == VaEnd => self.nothing(),
            (Expect | ExpectWithProbability | ArithmeticFence | ThreadLocalAddress, &[value, ..]) => value,
            (IsConstant, &[value]) => (value.is_const() && self.is_plain_constant(value)).into(),
            (ObjectSize, &[_, wants_least, ..]) => self.cx.int(ty, if wants_least == Value::TRUE { 0 } else { -1 }),
            (UbsanTrap, _) => self.intrinsic(Trap, ty, &[]),
            (VaStart, &[list]) => self.start_variadic(list, None),
            (VaCopy, &[list, source]) => self.start_variadic(list, Some(source)),
            (PtrMask, &[pointer, mask]) => {
                self.with_bits(ty, self.and(self.bits_of(pointer), self.with_width(mask, 32, false)))
            }
            (_, &[to, from, len, volatile]) if id.is_transfer() || id.is_fill() => {
                self.intrinsic(id, ty, &[to, from, self.with_width(len, 32, false), volatile])
            }
            (WasmPMin | WasmPMax, &[a, b]) if self.cx.scalar_type(ty) == Type::HALF => {
                let (low, high) = if id == WasmPMin { (b, a) } else { (a, b) };
                self.select(self.fcmp(FloatPredicate::Olt, low, high), b, a)
            }
            (MaskedLoad, &[pointer, mask, otherwise])
                if let Some(done) = self.masked_load(pointer, mask, otherwise) =>
            {
                done
            }
            (MaskedStore, &[vector, pointer, mask]) if let Some(done) = self.masked_store(vector, pointer, mask) => {
                done
            }
            (MaskedLoad | MaskedStore, _) => self.expand(id.keyword(), ty, args),
            _ => return None,
        })
    }

    /// Whether a constant is known before linking. Nested aggregates are taken not to be.
    fn is_plain_constant(&self, value: Value) -> bool {
        let is_number =
            |&value: &Value| self.cx.named_global(value).is_none() && self.cx.const_operands(value).is_empty();
        self.cx.named_global(value).is_none() && self.cx.const_operands(value).iter().all(is_number)
    }
}
