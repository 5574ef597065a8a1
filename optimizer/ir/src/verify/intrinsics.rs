//! Calls of known intrinsics: their signatures, and the arguments that have to be of a special kind.

use super::{Check, Checker};
use crate::{Call, Function, Intrinsic, Op, Value};

pub(super) fn check(checker: &Checker<'_>, f: Function<'_>, intrinsic: Intrinsic, call: Call<'_>) -> Check {
    let (cx, ty, signature) = (f.cx, call.info.function_type, intrinsic.signature());
    require!(
        signature.admits(cx, ty),
        "`@llvm.{intrinsic}` has the form `{}`, not {}",
        signature.form,
        checker.show(ty)
    );
    for &(index, bound) in signature.immediates {
        let number = cx.as_u64(call.args[index]);
        require!(number.is_some(), "argument {} of `@llvm.{intrinsic}` must be a constant number", index + 1);
        require!(number <= Some(bound), "argument {} of `@llvm.{intrinsic}` must be at most {bound}", index + 1);
    }
    special_arguments(checker, f, intrinsic, call.args)
}

fn special_arguments(checker: &Checker<'_>, f: Function<'_>, intrinsic: Intrinsic, args: &[Value]) -> Check {
    let cx = f.cx;
    match intrinsic {
        Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {
            let fits = matches!(f.def(args[0]), Some((Op::Alloca { .. }, _))) || cx.is_poison(args[0]);
            require!(fits, "the argument of `@llvm.{intrinsic}` must be an `alloca` or `poison`");
        }
        Intrinsic::ExpectWithProbability => {
            require!(cx.as_float(args[2]).is_some(), "argument 3 of `@llvm.{intrinsic}` must be a constant number");
        }
        Intrinsic::ThreadLocalAddress => {
            let fits = args[0].as_global().is_some_and(|id| cx.global(id).thread_local.is_some());
            require!(fits, "the argument of `@llvm.{intrinsic}` must be a thread-local global");
        }
        Intrinsic::NoAliasScopeDecl => {
            let Some(list) = cx.as_metadata_node(args[0]).filter(|&list| cx.md_tuple(list).len() == 1) else {
                refuse!("the argument of `@llvm.{intrinsic}` must be a list of one scope");
            };
            checker.scope_list(list)?;
        }
        Intrinsic::VaStart => {
            require!(cx.signature(f.global().value_type).variadic, "`@llvm.va_start` needs a variadic function");
        }
        _ => {}
    }
    Ok(())
}
