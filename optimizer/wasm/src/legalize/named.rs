//! Intrinsics that the optimizer knows nothing about, and that are ordinary declarations until here.
//!
//! These are the ones whose meaning depends on the target. Any other is [expanded](super::expanded). Nothing has
//! checked their types, so each rule does.

use llathe_ir::{Intrinsic, RmwOp, Type, Value};

use super::lowering::Lowering;
use crate::Features;
use crate::builtin::Builtin;
use crate::code::Tag;
use crate::runtime::objective_c_function;

/// What an intrinsic does.
#[derive(Clone, Copy)]
enum Rule {
    /// Nothing, and its result is zero if it has one.
    Ignore,
    /// The address of the running thread's variables.
    ThreadBase,
    StackPointer,
    /// A call of the function of the Objective-C runtime that has this name.
    Runtime,
    /// Whether a pointer has a type, which only the linker of a whole program knows.
    TypeTest,
    /// A relaxed SIMD instruction.
    Relaxed,
    Throw,
    /// The atomic instruction with this opcode, which waits or notifies.
    Synchronize(u8),
    /// An `atomicrmw` that gives one of x86's flags. Numba's finished IR counts references with it.
    AtomicFlag(RmwOp),
}

/// Each name without `llvm.` and type suffixes. The first that matches counts.
const RULES: &[(&str, Rule)] = &[
    ("addressofreturnaddress", Rule::Ignore),
    ("dbg", Rule::Ignore),
    ("eh.typeid.for", Rule::Ignore),
    // WebAssembly has no registers to save, and no hardware exceptions to catch.
    ("eh.unwind.init", Rule::Ignore),
    ("seh", Rule::Ignore),
    // Only `llvm.localrecover`, which is refused, would need it.
    ("localescape", Rule::Ignore),
    ("objc.clang.arc", Rule::Ignore),
    ("objc", Rule::Runtime),
    ("returnaddress", Rule::Ignore),
    ("stackaddress", Rule::StackPointer),
    ("thread.pointer", Rule::ThreadBase),
    ("type.test", Rule::TypeTest),
    ("wasm.memory.atomic.notify", Rule::Synchronize(0)),
    ("wasm.memory.atomic.wait32", Rule::Synchronize(1)),
    ("wasm.memory.atomic.wait64", Rule::Synchronize(2)),
    ("wasm.relaxed", Rule::Relaxed),
    ("wasm.throw", Rule::Throw),
    ("wasm.tls.base", Rule::ThreadBase),
    ("x86.atomic.add.cc", Rule::AtomicFlag(RmwOp::Add)),
    ("x86.atomic.sub.cc", Rule::AtomicFlag(RmwOp::Sub)),
];

/// Whether `name` is `base`, with or without suffixes.
pub(crate) fn is_named(name: &str, base: &str) -> bool {
    name.strip_prefix(base).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Lowering<'_, '_> {
    pub fn named_intrinsic(&self, name: &str, ty: Type, args: &[Value]) -> Value {
        let Some(&(_, rule)) = RULES.iter().find(|(base, _)| is_named(name, base)) else {
            return self.expand(name, ty, args);
        };
        let needed = match rule {
            Rule::Relaxed => Features::RELAXED_SIMD,
            Rule::Throw => Features::EXCEPTION_HANDLING,
            Rule::Synchronize(_) => Features::ATOMICS,
            _ => Features::empty(),
        };
        if let Some(missing) = (needed - self.features).names().next() {
            return self.fail(ty, format!("llvm.{name} needs the target feature +{missing}"));
        }
        let result = match rule {
            Rule::AtomicFlag(op) => self.atomic_flag(op, args),
            Rule::Runtime => self.call_objective_c(name, ty, args),
            Rule::Synchronize(opcode) => self.synchronize(opcode, args),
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
                cx.as_u64(tag).filter(|&tag| tag < Tag::ALL.len() as u64)?;
                self.call_library(Builtin::Throw.name(), ty, args)
            }
            (Rule::ThreadBase, []) if ty == Type::PTR => self.call_library(Builtin::ThreadBase.name(), ty, args),
            (Rule::StackPointer, []) if ty == Type::PTR => self.intrinsic(Intrinsic::StackSave, ty, args),
            (Rule::TypeTest, _) if self.is_only_assumed() => Value::TRUE,
            (Rule::TypeTest, _) => {
                self.fail(ty, "llvm.type.test guards control flow here, which needs LLVM's linker; drop -fsanitize=cfi")
            }
            _ => return None,
        })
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
