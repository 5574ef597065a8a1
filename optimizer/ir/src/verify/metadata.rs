//! The shapes of the metadata that passes read. Other metadata may be anything.

use super::{Check, Checker};
use crate::{
    Align, ApInt, CastOp, DebugRecord, DebugRecordKind, DiKind, Function, Inst, Md, MdNode, MdOperand, Op, Symbol, Type,
};

/// What a node has been checked as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Range(Type),
    AccessTag,
    /// A TBAA type whose members are being checked.
    OpenType,
    Type,
    ScopeList,
    CallSite,
    DebugScope,
}

impl Checker<'_> {
    fn is_new(&mut self, role: Role, node: Md) -> bool {
        self.nodes.insert((role, node))
    }

    fn int_operand(&self, operand: &MdOperand) -> Option<ApInt> {
        self.cx.as_int(operand.as_value()?)
    }

    pub(super) fn attachments(&mut self, f: Function<'_>, inst: Inst) -> Check {
        let (cx, op, ty) = (self.cx, f.op(inst), f.result_type(inst));
        let (is_load, is_call) = (matches!(op, Op::Load(_)), op.call_info().is_some());
        for &(kind, node) in cx.attachment_list(f.attachments(inst)) {
            let fits = match kind {
                Symbol::TBAA => {
                    is_load
                        || is_call
                        || matches!(op, Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::VaArg)
                }
                Symbol::RANGE => (is_load || is_call) && cx.scalar_type(ty).is_int(),
                Symbol::NONNULL | Symbol::ALIGN => is_load && ty.is_ptr(),
                _ if cx.bytes(kind).starts_with(b"dereferenceable") => {
                    ty.is_ptr() && (is_load || op == Op::Cast(CastOp::IntToPtr))
                }
                _ => true,
            };
            require!(fits, "`!{}` does not suit a `{}` of type {}", cx.text(kind), op.keyword(), self.show(ty));
            match kind {
                Symbol::TBAA if self.is_new(Role::AccessTag, node) => self.access_tag(node)?,
                Symbol::RANGE if self.is_new(Role::Range(ty), node) => self.range(node, cx.scalar_type(ty))?,
                Symbol::ALIAS_SCOPE | Symbol::NOALIAS if self.is_new(Role::ScopeList, node) => self.scope_list(node)?,
                Symbol::NONNULL => require!(cx.md_tuple(node).is_empty(), "`!nonnull` must be the empty node"),
                Symbol::ALIGN => {
                    let bytes = if let [bytes] = cx.md_tuple(node) { self.int_operand(bytes) } else { None };
                    let align = bytes.filter(|bytes| bytes.width() == 64).and_then(|bytes| Align::new(bytes.to_u64()?));
                    require!(align.is_some(), "`!align` must hold one `i64` that is a power of two up to 2^32");
                }
                Symbol::PROF => self.branch_weights(f, inst, node)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn range(&self, node: Md, ty: Type) -> Check {
        let bound = |operand| self.int_operand(operand).filter(|bound| Some(bound.width()) == ty.int_width());
        let bounds: Option<Vec<ApInt>> = self.cx.md_tuple(node).iter().map(bound).collect();
        let Some((pairs @ [_, ..], [])) = bounds.as_deref().map(<[ApInt]>::as_chunks::<2>) else {
            refuse!("`!range` must hold pairs of {} constants", self.show(ty));
        };
        require!(pairs.iter().all(|[low, high]| low != high), "the bounds of an interval in `!range` must differ");
        // Counted from the first lower bound, and wrapping, the bounds of separate intervals rise.
        let distances = pairs.as_flattened().iter().map(|bound| bound.overflowing_sub(&pairs[0][0], false).0);
        let is_separate = distances.is_sorted_by(|first, second| first.ucmp(second).is_lt());
        let is_ordered = pairs.is_sorted_by(|first, second| first[0].scmp(&second[0]).is_lt());
        require!(
            is_separate && is_ordered,
            "the intervals in `!range` must be in order, and neither overlap nor touch"
        );
        Ok(())
    }

    fn branch_weights(&self, f: Function<'_>, inst: Inst, node: Md) -> Check {
        let cx = self.cx;
        let [MdOperand::String(kind), rest @ ..] = cx.md_tuple(node) else {
            refuse!("`!prof` must start with a string")
        };
        if cx.bytes(*kind) != b"branch_weights" {
            return Ok(());
        }
        let weights = if let [MdOperand::String(_), weights @ ..] = rest { weights } else { rest };
        require!(weights.iter().all(|weight| self.int_operand(weight).is_some()), "branch weights must be integers");
        let wanted = match f.op(inst) {
            Op::Invoke(_) => weights.len().clamp(1, 2),
            Op::Call(_) => 1,
            Op::Select => 2,
            op if op.is_terminator() => f.successors(f.block_of(inst)).count(),
            op => refuse!("`{}` cannot have branch weights", op.keyword()),
        };
        require!(weights.len() == wanted, "`!prof` has {} branch weights where {wanted} are needed", weights.len());
        Ok(())
    }

    /// Checks `!{base type, access type, offset, …}`, or the bare type that stood for such a tag in old IR.
    fn access_tag(&mut self, tag: Md) -> Check {
        match self.cx.md_tuple(tag) {
            [MdOperand::String(_), ..] => self.alias_type(tag),
            [MdOperand::Node(base), MdOperand::Node(access), numbers @ ..]
                if (1..=3).contains(&numbers.len())
                    && numbers.iter().all(|number| self.int_operand(number).is_some()) =>
            {
                self.alias_type(*base).and_then(|()| self.alias_type(*access))
            }
            _ => refuse!("`!tbaa` must hold a base type, an access type and a constant offset"),
        }
    }

    /// Checks that every walk from a TBAA type through its members and parents ends.
    fn alias_type(&mut self, root: Md) -> Check {
        let mut stack = vec![(root, false)];
        while let Some((node, is_finished)) = stack.pop() {
            if is_finished {
                self.nodes.insert((Role::Type, node));
            } else if !self.nodes.contains(&(Role::Type, node)) {
                require!(self.is_new(Role::OpenType, node), "a type in `!tbaa` contains itself");
                require!(matches!(self.cx.md(node), MdNode::Tuple(_)), "a type in `!tbaa` must be a plain node");
                stack.push((node, true));
                // An anonymous root names itself first, only to be unique.
                let operands = self.cx.md_tuple(node);
                let members = operands.strip_prefix(&[MdOperand::Node(node)]).unwrap_or(operands);
                stack.extend(members.iter().filter_map(|member| Some((member.as_node()?, false))));
            }
        }
        Ok(())
    }

    pub(super) fn scope_list(&self, list: Md) -> Check {
        let cx = self.cx;
        // What follows the identity that scopes and domains start with, without the description that they may end in.
        let content = |node: Md| match cx.md_tuple(node) {
            [identity, rest @ ..] if matches!(identity, MdOperand::String(_)) || identity.as_node() == Some(node) => {
                Some(if let [content @ .., MdOperand::String(_)] = rest { content } else { rest })
            }
            _ => None,
        };
        let is_scope = |scope: &MdOperand| match scope.as_node().and_then(content) {
            Some([MdOperand::Node(domain)]) => matches!(content(*domain), Some([])),
            _ => false,
        };
        let fits = matches!(cx.md(list), MdNode::Tuple(scopes) if scopes.iter().all(is_scope));
        require!(
            fits,
            "each alias scope must be `!{{identity, domain}}`, where an identity is a string or the node itself"
        );
        Ok(())
    }

    /// Checks that a location, and each that it was inlined through, lies in a subprogram.
    pub(super) fn location(&mut self, mut node: Md) -> Check {
        let mut path = Vec::new();
        loop {
            let Some(location) = self.cx.md_location(node) else { refuse!("a debug location must be a `!DILocation`") };
            self.debug_scope(location.scope)?;
            let Some(site) = location.inlined_at.filter(|&site| !self.nodes.contains(&(Role::CallSite, site))) else {
                self.nodes.extend(path);
                return Ok(());
            };
            require!(path.len() <= self.cx.metadata_count(), "a `!DILocation` is inlined at itself");
            path.push((Role::CallSite, site));
            node = site;
        }
    }

    fn debug_scope(&mut self, mut scope: Md) -> Check {
        let mut path = Vec::new();
        while !self.nodes.contains(&(Role::DebugScope, scope)) {
            require!(path.len() <= self.cx.metadata_count(), "a debug scope lies within itself");
            path.push((Role::DebugScope, scope));
            scope = match (self.di_kind(scope), self.cx.md_field(scope, Symbol::SCOPE)) {
                (Some(DiKind::Subprogram), _) => break,
                (Some(DiKind::LexicalBlock | DiKind::LexicalBlockFile), Some(MdOperand::Node(parent))) => parent,
                _ => refuse!("the scope of a `!DILocation` must be a `!DISubprogram` or a lexical block in one"),
            };
        }
        self.nodes.extend(path);
        Ok(())
    }

    pub(super) fn di_kind(&self, node: Md) -> Option<DiKind> {
        if let MdNode::Record(kind, _) = self.cx.md(node) { Some(*kind) } else { None }
    }

    pub(super) fn debug_record(&mut self, f: Function<'_>, before: Op, record: &DebugRecord) -> Check {
        require!(before != Op::Phi, "a debug record cannot stand before a phi");
        let mut gives_values = true;
        record.clone().map_values(|value| {
            gives_values &= value.as_param().is_none_or(|index| (index as usize) < f.param_count())
                && ![Type::VOID, Type::LABEL].contains(&f.type_of(value));
            value
        });
        require!(gives_values, "the debug record before this names something that is no value");
        let subject = if record.kind == DebugRecordKind::Label { DiKind::Label } else { DiKind::LocalVariable };
        require!(self.di_kind(record.variable) == Some(subject), "the debug record before this needs a `!{subject}`");
        let is_expression = |node| matches!(self.cx.md(node), MdNode::Expression(_));
        require!(record.expression.is_none_or(is_expression), "the debug record before this needs a `!DIExpression`");
        self.location(record.loc)
    }
}
