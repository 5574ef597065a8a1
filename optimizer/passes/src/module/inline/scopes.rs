//! Keeps what `noalias` parameters promise, as scopes on the inlined accesses.
//!
//! Each parameter gets a fresh scope. An access through such parameters alone is in their scopes, and an access is
//! outside the scope of each parameter that its pointer cannot be based on.

use llathe_ir::{AttrKind, Context, Editor, Function, Inst, Intrinsic, Md, MdNode, MdOperand, Op, Symbol, Type, Value};
use smallvec::SmallVec;

use crate::analysis::alias::{escapes, underlying_objects};

/// Lists of scopes grow with each level of inlining, and stop growing here.
const MAX_SCOPES: usize = 12;

struct Scope {
    param: Value,
    node: Md,
    /// Whether a loaded or returned pointer may be based on the parameter.
    escapes: bool,
}

pub(super) struct Scopes(SmallVec<[Scope; 2]>);

impl Scopes {
    pub(super) fn new(callee: Function<'_>) -> Self {
        let cx = callee.cx;
        let is_exclusive = |param: &Value| {
            let attrs = callee.param_attrs(param.as_param().expect("it is a parameter"));
            cx.has_attr(attrs, AttrKind::NoAlias) && !callee.is_unused(*param)
        };
        if !callee.params().any(|param| is_exclusive(&param)) || !has_conflict(callee) {
            return Self(SmallVec::new());
        }
        let mut domain = None;
        let scope = |param| {
            let domain = *domain.get_or_insert_with(|| fresh_node(cx, None));
            Scope { param, node: fresh_node(cx, Some(domain)), escapes: escapes(callee, param) }
        };
        Self(callee.params().filter(is_exclusive).take(MAX_SCOPES).map(scope).collect())
    }

    /// Marks where the scopes begin, for passes that copy the code.
    pub(super) fn declare(&self, ed: &mut Editor<'_>, call: Inst) {
        for scope in &self.0 {
            let list = ed.cx.intern_md(MdNode::Tuple(Box::new([MdOperand::Node(scope.node)])));
            let list = ed.cx.metadata_value(MdOperand::Node(list));
            ed.before(call).call(Intrinsic::NoAliasScopeDecl, Type::VOID, &[list]);
        }
    }

    /// Adds the scopes to `copy`, the copy of the callee's `inst`.
    pub(super) fn tag(&self, ed: &mut Editor<'_>, callee: Function<'_>, inst: Inst, copy: Inst) {
        let pointers = if self.0.is_empty() { &[] } else { accessed_pointers(callee, inst) };
        if pointers.is_empty() {
            return;
        }
        let objects: SmallVec<[Value; 4]> = pointers.iter().flat_map(|&it| underlying_objects(callee, it)).collect();
        let is_apart = |scope: &&Scope| {
            objects.iter().all(|&object| match callee.def(object) {
                Some((Op::Alloca { .. }, _)) => true,
                Some((Op::Load(_), _)) => !scope.escapes,
                Some(_) => false,
                None => object != scope.param,
            })
        };
        extend(ed, copy, Symbol::NOALIAS, &mut self.0.iter().filter(is_apart));
        if objects.iter().all(|&object| self.0.iter().any(|scope| scope.param == object)) {
            extend(ed, copy, Symbol::ALIAS_SCOPE, &mut self.0.iter().filter(|scope| objects.contains(&scope.param)));
        }
    }
}

/// Scopes only relate the callee's own accesses, so it takes a write and one more for them to say anything.
fn has_conflict(callee: Function<'_>) -> bool {
    let (mut accesses, mut writes) = (0, false);
    callee.insts().filter(|&inst| !accessed_pointers(callee, inst).is_empty()).any(|inst| {
        accesses += 1;
        writes |= !matches!(callee.op(inst), Op::Load(_));
        writes && accesses > 1
    })
}

fn accessed_pointers(f: Function<'_>, inst: Inst) -> &[Value] {
    match (f.op(inst), f.body().operands(inst)) {
        (Op::Load(_), operands) => operands,
        (Op::Store(_), operands) => &operands[1..],
        (_, operands) if f.intrinsic(inst).is_some_and(Intrinsic::is_transfer) => &operands[1..3],
        (_, operands) if f.intrinsic(inst).is_some_and(Intrinsic::is_fill) => &operands[1..2],
        _ => &[],
    }
}

/// A scope in `domain`, or without one a domain.
fn fresh_node(cx: &Context, domain: Option<Md>) -> Md {
    let id = cx.reserve_md();
    cx.define_md(id, MdNode::Tuple([id].into_iter().chain(domain).map(MdOperand::Node).collect()), true);
    id
}

/// Adds all of `scopes` to a list on `inst`, or none if it would get too long.
fn extend(ed: &mut Editor<'_>, inst: Inst, kind: Symbol, scopes: &mut dyn Iterator<Item = &Scope>) {
    let old = ed.attachment(inst, kind).map_or(&[][..], |list| ed.cx.md_tuple(list));
    let all: SmallVec<[MdOperand; MAX_SCOPES]> =
        old.iter().copied().chain(scopes.map(|scope| MdOperand::Node(scope.node))).collect();
    if (old.len() + 1..=MAX_SCOPES).contains(&all.len()) {
        ed.set_attachment(inst, kind, Some(ed.cx.intern_md(MdNode::Tuple(all[..].into()))));
    }
}
