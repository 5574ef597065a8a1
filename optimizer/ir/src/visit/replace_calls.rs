//! Redirects every call of one function to another.

use super::{CallVisitor, Scope, Visitor};
use crate::text::type_to_string;
use crate::verify::{self, VerifyError};
use crate::{
    Attr, AttrKind, AttrList, AttrSet, Call, CallInfo, CallingConvention, Context, Editor, Global, Inst, Intrinsic, Md,
    Module, Op, Symbol, Value,
};

/// The attributes that decide how an argument or result is passed, and so are part of a signature.
const PASSING: &[AttrKind] = {
    use AttrKind::*;
    &[ByVal, ByRef, Sret, InAlloca, Preallocated, InReg, Nest, SignExt, ZeroExt, SwiftSelf, SwiftAsync, SwiftError]
};

/// The attributes of a call that ask for something, as opposed to stating what the callee does.
const REQUESTS: &[AttrKind] = &[AttrKind::AlwaysInline, AttrKind::NoInline, AttrKind::NoBuiltin, AttrKind::StrictFp];

/// One call in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// The function that makes the call.
    pub caller: Global,
    /// The `call` or `invoke`.
    pub inst: Inst,
}

/// Why [`replace_calls`] changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplaceCallsError {
    /// The handle names nothing in this module.
    #[error("{0} is not part of the module")]
    UnknownGlobal(Global),
    /// The global with this name is a variable, an alias or an ifunc.
    #[error("`@{0}` is not a function")]
    NotAFunction(String),
    /// The two functions are not called in the same way.
    #[error("`@{to}` cannot stand in for `@{from}`: {difference}")]
    SignatureMismatch {
        /// The name of the old callee.
        from: String,
        /// The name of the new callee.
        to: String,
        /// How they differ.
        difference: String,
    },
    /// A redirected call would break a rule, as a `musttail` call does whose convention changes.
    #[error("a redirected call would be invalid: {0}")]
    Invalid(VerifyError),
}

/// Makes every direct call of `from` call `to`, those in `to` included, and returns them in the module's order.
/// Other uses of the address of `from` stay. On an error nothing changes.
///
/// A call takes the calling convention of `to`, and loses the attributes that described what `from` does. The
/// attributes of the callers stay, so replace calls before those are inferred if `to` does more than `from`.
pub fn replace_calls(module: &mut Module, from: Global, to: Global) -> Result<Vec<CallSite>, ReplaceCallsError> {
    let cx = &module.cx;
    check_function(cx, from)?;
    let convention = check_function(cx, to)?;
    if let Some(difference) = signature_difference(cx, from, to) {
        let [from, to] = [from, to].map(|id| cx.global_name(id).into_owned());
        return Err(ReplaceCallsError::SignatureMismatch { from, to, difference });
    }
    if from == to {
        return Ok(Vec::new());
    }
    let (old, new) = (callee_operand(cx, from), callee_operand(cx, to));
    let mut calls = CallsOf { function: from, operand: old, found: Vec::new() };
    calls.visit_module(module);

    let mut bodies = Vec::new();
    for sites in calls.found.chunk_by(|first, second| first.caller == second.caller) {
        let caller = sites[0].caller;
        let mut body = Box::new(module.function(caller).expect("a caller has a body").body().clone());
        let mut ed = Editor::new(&module.cx, caller, &mut *body);
        for site in sites {
            ed.set_op(site.inst, retarget(ed.cx, ed.op(site.inst), convention));
            ed.set_operand(site.inst, 0, new);
            ed.set_attachments(site.inst, ed.cx.map_attachments(ed.attachments(site.inst), keep_profile));
        }
        verify::function(ed.view()).map_err(ReplaceCallsError::Invalid)?;
        bodies.push((caller, body));
    }
    bodies.into_iter().for_each(|(caller, body)| module.set_body(caller, body));
    Ok(calls.found)
}

/// Other metadata, such as `!range`, describes the old callee.
fn keep_profile(kind: Symbol, node: Md) -> Option<Md> {
    (kind == Symbol::PROF).then_some(node)
}

struct CallsOf {
    function: Global,
    operand: Value,
    found: Vec<CallSite>,
}

impl CallVisitor for CallsOf {
    fn visit_call(&mut self, scope: Scope<'_>, inst: Inst, call: Call<'_>) {
        // All overloads of an intrinsic are one operand, and differ by type.
        let is_overload = || call.info.function_type != scope.module.cx.global(self.function).value_type;
        if call.callee == self.operand && !(call.intrinsic().is_some() && is_overload()) {
            self.found.push(CallSite { caller: scope.function.id, inst });
        }
    }
}

fn check_function(cx: &Context, id: Global) -> Result<CallingConvention, ReplaceCallsError> {
    if !cx.has_global(id) {
        return Err(ReplaceCallsError::UnknownGlobal(id));
    }
    let function = cx.global(id).as_function();
    function.map(|info| info.convention).ok_or_else(|| ReplaceCallsError::NotAFunction(cx.global_name(id).into()))
}

/// How a call names the function `id`.
fn callee_operand(cx: &Context, id: Global) -> Value {
    let (name, ty) = (cx.bytes(cx.global(id).name()), cx.global(id).value_type);
    let is_named = |intrinsic: &&Intrinsic| {
        name.strip_prefix(b"llvm.").is_some_and(|rest| rest.starts_with(intrinsic.keyword().as_bytes()))
            && intrinsic.signature().overloads.iter().all(|&position| position <= cx.signature(ty).params.len())
            && intrinsic.mangled_name(cx, ty) == name
    };
    Intrinsic::ALL.iter().find(is_named).map_or(id.into(), |&intrinsic| intrinsic.into())
}

fn signature_difference(cx: &Context, from: Global, to: Global) -> Option<String> {
    let (old, new) = (cx.global(from), cx.global(to));
    if old.value_type != new.value_type {
        let [old, new] = [old, new].map(|data| type_to_string(cx, data.value_type));
        return Some(format!("its type is `{new}`, not `{old}`"));
    }
    if old.address_space != new.address_space {
        return Some("it is in another address space".to_owned());
    }
    let differ = |[old, new]: [AttrSet; 2]| PASSING.iter().find(|&&kind| cx.attr(old, kind) != cx.attr(new, kind));
    let lists = [from, to].map(|id| cx.global_attrs(id));
    if let Some(kind) = differ(lists.map(|list| cx.result_attrs(list))) {
        return Some(format!("their results differ in `{kind}`"));
    }
    (0..cx.signature(old.value_type).params.len()).find_map(|index| {
        let kind = differ(lists.map(|list| cx.param_attrs(list, index)))?;
        Some(format!("they differ in `{kind}` on parameter {}", index + 1))
    })
}

fn retarget(cx: &Context, op: Op, convention: CallingConvention) -> Op {
    let adapt = |id| {
        let info = cx.call_info(id);
        cx.intern_call_info(CallInfo { convention, attrs: callee_neutral(cx, info.attrs), ..info.clone() })
    };
    match op {
        Op::Call(id) => Op::Call(adapt(id)),
        Op::Invoke(id) => Op::Invoke(adapt(id)),
        Op::CallBr(id) => Op::CallBr(adapt(id)),
        other => other,
    }
}

/// The attributes of a call that hold whatever it calls.
fn callee_neutral(cx: &Context, list: AttrList) -> AttrList {
    let only = |set, kinds: &[AttrKind]| {
        // The alignment of a copy is part of how it is passed.
        let stays = |kind| kinds.contains(&kind) || kind == AttrKind::Align && cx.has_attr(set, AttrKind::ByVal);
        cx.attr_set(cx.attrs(set).iter().copied().filter(|attr| matches!(*attr, Attr::Keyword(kind, _) if stays(kind))))
    };
    let params = cx.all_param_attrs(list).iter().map(|&set| only(set, PASSING));
    cx.attr_list(only(cx.function_attrs(list), REQUESTS), only(cx.result_attrs(list), PASSING), params)
}
