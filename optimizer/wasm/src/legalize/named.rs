//! Intrinsics that the optimizer knows nothing about, and that are ordinary declarations until here.
//!
//! These are the ones whose meaning depends on the target. Any other is [expanded](super::expanded). Nothing has
//! checked their types, so each rule does.

use llathe_ir::{BinOp, CastOp, DeclaredIntrinsic, Intrinsic, RmwOp, Type, Value};

use super::lowering::Lowering;
use crate::Features;
use crate::code::opcode::{self, Opcode};
use crate::code::{LinkerGlobal, Tag};
use crate::runtime::objective_c_function;
use crate::target_op::TargetOp;

/// What an intrinsic does.
#[derive(Clone, Copy)]
enum Rule {
    /// Nothing, and its result is zero if it has one.
    Ignore,
    /// The address, size or alignment of the running thread's variables.
    Thread(LinkerGlobal),
    /// The instruction on references or tables that has this opcode.
    Reference(Opcode),
    /// An operation on `half`, or on eight of them, that takes or gives a `float`.
    Half(DeclaredIntrinsic),
    StackPointer,
    /// A call of the function of the Objective-C runtime that has this name.
    Runtime,
    /// Whether a pointer has a type, which only the linker of a whole program knows.
    TypeTest,
    /// A relaxed SIMD instruction.
    Relaxed,
    Throw,
    /// The atomic instruction with this opcode, which waits or notifies.
    Synchronize(Opcode),
    /// An `atomicrmw` that gives one of x86's flags. Numba's finished IR counts references with it.
    AtomicFlag(RmwOp),
}

fn rule(id: DeclaredIntrinsic) -> Option<Rule> {
    use DeclaredIntrinsic::*;
    Some(match id {
        AddressOfReturnAddress | ReturnAddress | Debug | EhTypeIdFor | ObjcClangArc => Rule::Ignore,
        // WebAssembly has no registers to save, and no hardware exceptions to catch.
        EhUnwindInit | Seh => Rule::Ignore,
        // Only `llvm.localrecover`, which is refused, would need it.
        LocalEscape => Rule::Ignore,
        Objc => Rule::Runtime,
        StackAddress => Rule::StackPointer,
        ThreadPointer | WasmTlsBase => Rule::Thread(LinkerGlobal::ThreadBase),
        WasmTlsSize => Rule::Thread(LinkerGlobal::ThreadSize),
        WasmTlsAlign => Rule::Thread(LinkerGlobal::ThreadAlign),
        WasmRefNull => Rule::Reference(opcode::REF_NULL),
        WasmRefIsNull => Rule::Reference(opcode::REF_IS_NULL),
        WasmTableGet => Rule::Reference(opcode::TABLE_GET),
        WasmTableSet => Rule::Reference(opcode::TABLE_SET),
        WasmTableSize => Rule::Reference(opcode::TABLE_SIZE),
        WasmTableGrow => Rule::Reference(opcode::TABLE_GROW),
        WasmTableFill => Rule::Reference(opcode::TABLE_FILL),
        WasmTableCopy => Rule::Reference(opcode::TABLE_COPY),
        WasmLoadF16 | WasmStoreF16 | WasmSplatF16 | WasmExtractF16 | WasmReplaceF16 => Rule::Half(id),
        TypeTest => Rule::TypeTest,
        WasmAtomicNotify => Rule::Synchronize(opcode::ATOMIC_NOTIFY),
        WasmAtomicWait32 => Rule::Synchronize(opcode::ATOMIC_WAIT.0),
        WasmAtomicWait64 => Rule::Synchronize(opcode::ATOMIC_WAIT.1),
        WasmRelaxed => Rule::Relaxed,
        WasmThrow => Rule::Throw,
        X86AtomicAddCc => Rule::AtomicFlag(RmwOp::Add),
        X86AtomicSubCc => Rule::AtomicFlag(RmwOp::Sub),
        _ => return None,
    })
}

/// Whether `name` is `base`, with or without suffixes.
pub(super) fn is_named(name: &str, base: &str) -> bool {
    name.strip_prefix(base).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Lowering<'_, '_> {
    pub fn named_intrinsic(&self, name: &str, ty: Type, args: &[Value]) -> Value {
        let Some(rule) = DeclaredIntrinsic::from_name(format!("llvm.{name}").as_bytes()).and_then(rule) else {
            return self.expand(name, ty, args);
        };
        let needed = match rule {
            Rule::Relaxed => Features::RELAXED_SIMD,
            Rule::Throw => opcode::THROW.feature(),
            Rule::Synchronize(opcode) | Rule::Reference(opcode) => opcode.feature(),
            _ => Features::empty(),
        };
        if let Some(missing) = (needed - self.features).names().next() {
            return self.fail(ty, format!("llvm.{name} needs the target feature +{missing}"));
        }
        let result = match rule {
            Rule::AtomicFlag(op) => self.atomic_flag(op, args),
            Rule::Runtime => self.call_objective_c(name, ty, args),
            Rule::Synchronize(opcode) => self.synchronize(opcode, args),
            Rule::Reference(opcode) => self.reference_intrinsic(opcode, ty, args),
            Rule::Half(id) => self.half_intrinsic(id, args),
            Rule::Relaxed if self.cx.scalar_type(ty) == Type::HALF => self.half_product(name, ty, args),
            Rule::Relaxed => self.relaxed_intrinsic(&name["wasm.relaxed".len()..], ty, args),
            _ => self.scalar_rule(rule, ty, args),
        };
        let fitting = result.filter(|&result| ty == Type::VOID || self.type_of(result) == ty);
        fitting
            .unwrap_or_else(|| self.fail(ty, format!("llvm.{name} cannot be compiled to WebAssembly with these types")))
    }

    fn scalar_rule(&self, rule: Rule, ty: Type, args: &[Value]) -> Option<Value> {
        let cx = self.cx;
        Some(match (rule, args) {
            (Rule::Ignore, _) if ty == Type::VOID => self.nothing(),
            (Rule::Ignore, _) => cx.zero(ty),
            (Rule::Throw, &[tag, payload]) if self.type_of(payload) == Type::PTR && ty == Type::VOID => {
                let tag = *Tag::ALL.get(usize::try_from(cx.as_u64(tag)?).ok()?)?;
                self.emit_legal(TargetOp::Throw(tag).into(), ty, &[payload])
            }
            (Rule::Thread(global), []) if matches!(ty, Type::PTR | Type::I32) => {
                self.emit_legal(TargetOp::Thread(global).into(), ty, args)
            }
            (Rule::StackPointer, []) if ty == Type::PTR => self.intrinsic(Intrinsic::StackSave, ty, args),
            (Rule::TypeTest, _) if self.is_only_assumed() => Value::TRUE,
            (Rule::TypeTest, _) => {
                self.fail(ty, "llvm.type.test guards control flow here, which needs LLVM's linker; drop -fsanitize=cfi")
            }
            _ => return None,
        })
    }

    /// Engines lack the instructions of `fp16`, so these are conversions around plain operations.
    fn half_intrinsic(&self, id: DeclaredIntrinsic, args: &[Value]) -> Option<Value> {
        use DeclaredIntrinsic::*;
        let (lanes, align) = (self.cx.vector_type(Type::HALF, 8), self.cx.abi_align(Type::HALF));
        let narrow = |index: usize| self.cast(CastOp::FpTrunc, args[index], Type::HALF);
        let widen = |value| self.cast(CastOp::FpExt, value, Type::FLOAT);
        let types: Vec<Type> = args.iter().map(|&arg| self.type_of(arg)).collect();
        Some(match (id, &types[..]) {
            (WasmLoadF16, [Type::PTR]) => widen(self.load(Type::HALF, args[0], align)),
            (WasmStoreF16, [Type::FLOAT, Type::PTR]) => self.store(narrow(0), args[1], align),
            (WasmSplatF16, [Type::FLOAT]) => self.splat(lanes, narrow(0)),
            (WasmExtractF16, &[vector, Type::I32]) if vector == lanes => widen(self.extract_element(args[0], args[1])),
            (WasmReplaceF16, &[vector, Type::I32, Type::FLOAT]) if vector == lanes => {
                self.insert_element(args[0], narrow(2), args[1])
            }
            _ => return None,
        })
    }

    /// A relaxed multiply-add of `half` lanes, which may round twice.
    fn half_product(&self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let &[a, b, c] = args else { return None };
        let forms = [("wasm.relaxed.madd", BinOp::FAdd), ("wasm.relaxed.nmadd", BinOp::FSub)];
        let (_, op) = forms.into_iter().find(|form| is_named(name, form.0))?;
        args.iter().all(|&arg| self.type_of(arg) == ty).then(|| self.binary(op, c, self.binary(BinOp::FMul, a, b)))
    }

    /// Whether the result of the call that is being lowered only informs the optimizer.
    fn is_only_assumed(&self) -> bool {
        let f = self.f();
        f.users(self.point.get()).all(|user| f.intrinsic(user) == Some(Intrinsic::Assume))
    }

    fn call_objective_c(&self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let operation = name.strip_prefix("objc.").filter(|operation| !is_named(operation, "arc"))?;
        let fits = args.iter().all(|&arg| self.type_of(arg) == Type::PTR);
        fits.then(|| self.call_library(&objective_c_function(operation), ty, args))
    }
}
