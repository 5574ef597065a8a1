//! The metadata of one inlined copy.
//!
//! Debug locations gain the call as their outermost `inlinedAt`. `noalias` scopes hold for one run of the callee,
//! and loop and assignment ids name one place, so each copy gets fresh ones.

use llathe_ir::{
    Attachments, Context, DebugRecord, DebugRecordKind, Editor, Function, Inst, Intrinsic, Location, Md, MdNode,
    MdOperand, Symbol,
};
use rustc_hash::FxHashMap;

use crate::analysis::alias::is_scope_list;

pub(super) struct Rewriter<'a> {
    callee: Function<'a>,
    cx: &'a Context,
    /// The location of the call. Without one, the copy has no debug information.
    call_loc: Option<Md>,
    /// A distinct copy of it, which tells this inlined call from another on the same line.
    inlined_at: Option<Md>,
    rewritten: FxHashMap<Md, Md>,
    lists: FxHashMap<Attachments, Attachments>,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(callee: Function<'a>, call_loc: Option<Md>) -> Self {
        Self {
            callee,
            cx: callee.cx,
            call_loc,
            inlined_at: None,
            rewritten: FxHashMap::default(),
            lists: FxHashMap::default(),
        }
    }

    /// Gives `copy` the location and metadata of the callee's `inst`.
    pub(super) fn copy(&mut self, ed: &mut Editor<'_>, inst: Inst, copy: Inst) {
        let (cx, callee) = (self.cx, self.callee);
        let loc = match callee.loc(inst) {
            Some(loc) => self.location(loc),
            None => self.call_loc.filter(|_| callee.op(inst) != llathe_ir::Op::Phi),
        };
        ed.set_loc(copy, loc);
        if callee.attachments(inst) != Attachments::NONE {
            ed.set_attachments(copy, self.attachments(callee.attachments(inst)));
        }
        if callee.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl)
            && let Some(list) = cx.as_metadata_node(callee.operand(inst, 1))
        {
            ed.set_operand(copy, 1, cx.metadata_value(MdOperand::Node(self.scope_list(list))));
        }
    }

    fn attachments(&mut self, list: Attachments) -> Attachments {
        if let Some(&done) = self.lists.get(&list) {
            return done;
        }
        let made = self.cx.map_attachments(list, |kind, node| match kind {
            Symbol::LOOP => Some(self.loop_id(node)),
            Symbol::DI_ASSIGN_ID => self.call_loc.map(|_| self.assignment_id(node)),
            _ if is_scope_list(kind) => Some(self.scope_list(node)),
            _ => Some(node),
        });
        if made != list {
            self.lists.insert(list, made);
        }
        made
    }

    pub(super) fn record(&mut self, mut record: DebugRecord) -> Option<DebugRecord> {
        record.loc = self.location(record.loc)?;
        if let DebugRecordKind::Assign { id, .. } = &mut record.kind {
            *id = self.assignment_id(*id);
        }
        Some(record)
    }

    fn location(&mut self, loc: Md) -> Option<Md> {
        let (cx, call_loc) = (self.cx, self.call_loc?);
        let mut outer = *self.inlined_at.get_or_insert_with(|| cx.distinct_md(cx.md(call_loc).clone()));
        let mut chain = smallvec::SmallVec::<[(Md, Location); 4]>::new();
        let mut cursor = Some(loc);
        while let Some(node) = cursor.filter(|_| chain.len() <= cx.metadata_count()) {
            if let Some(&done) = self.rewritten.get(&node) {
                outer = done;
                break;
            }
            let location = *cx.md_location(node)?;
            chain.push((node, location));
            cursor = location.inlined_at;
        }
        for (node, location) in chain.into_iter().rev() {
            let moved = MdNode::Location(Location { inlined_at: Some(outer), ..location });
            outer = if cx.is_distinct(node) { cx.distinct_md(moved) } else { cx.intern_md(moved) };
            self.rewritten.insert(node, outer);
        }
        Some(outer)
    }

    fn memoized(&mut self, node: Md, make: impl FnOnce(&mut Self) -> Md) -> Md {
        self.rewritten.get(&node).copied().unwrap_or_else(|| {
            let made = make(self);
            self.rewritten.insert(node, made);
            made
        })
    }

    /// A new distinct tuple that starts with itself.
    fn self_referential(&self, rest: impl IntoIterator<Item = MdOperand>) -> Md {
        let id = self.cx.reserve_md();
        self.cx.define_md(id, MdNode::Tuple([MdOperand::Node(id)].into_iter().chain(rest).collect()), true);
        id
    }

    fn assignment_id(&mut self, id: Md) -> Md {
        self.memoized(id, |this| this.cx.distinct_md(this.cx.md(id).clone()))
    }

    fn loop_id(&mut self, id: Md) -> Md {
        let cx = self.cx;
        self.memoized(id, |this| {
            let moved = |&operand: &MdOperand| match operand.as_node().filter(|&node| cx.md_location(node).is_some()) {
                Some(loc) => this.location(loc).map(MdOperand::Node),
                None => Some(operand),
            };
            let rest: Vec<MdOperand> = cx.md_tuple(id).iter().skip(1).filter_map(moved).collect();
            this.self_referential(rest)
        })
    }

    fn scope_list(&mut self, list: Md) -> Md {
        let cx = self.cx;
        self.memoized(list, |this| {
            let scopes = cx.md_tuple(list).iter().filter_map(|scope| scope.as_node());
            cx.intern_md(MdNode::Tuple(scopes.map(|scope| MdOperand::Node(this.scope(scope))).collect()))
        })
    }

    /// A scope is its identity, its domain and perhaps a name; a domain is its identity and perhaps a name.
    fn scope(&mut self, scope: Md) -> Md {
        let cx = self.cx;
        let [_, MdOperand::Node(domain), ref name @ ..] = *cx.md_tuple(scope) else { return scope };
        self.memoized(scope, |this| {
            let domain =
                this.memoized(domain, |this| this.self_referential(cx.md_tuple(domain).iter().skip(1).copied()));
            this.self_referential([MdOperand::Node(domain)].into_iter().chain(name.iter().copied()))
        })
    }
}
