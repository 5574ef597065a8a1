//! Points variables at the frame, and gives `.resume` and `.destroy` scopes of their own.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{
    Context, DebugRecord, DebugRecordKind, DiKind, Editor, Global, Inst, Location, Md, MdNode, MdOperand, Symbol, Value,
};
use rustc_hash::FxHashMap;

use super::frame::Part;
use super::spills::Spills;

/// Declares each alloca's variables at `point`, as lying at a pointer and an offset.
pub(super) fn move_variables(ed: &mut Editor<'_>, places: &FxHashMap<Inst, (Value, u64)>, point: Inst) {
    let cx = ed.cx;
    let mut moved = Vec::new();
    edit_records(ed, |_, _, record| {
        let place = declared_address(&record).and_then(|address| places.get(&address.as_inst()?));
        let Some(&(base, offset)) = place else { return Some(record) };
        moved.push(relocated(cx, record, base, offset, false));
        None
    });
    moved.into_iter().for_each(|record| ed.add_debug_record(point, record));
}

/// Makes the records of a part name only what is there. The part still has its unreachable blocks.
pub(super) fn mend_records(ed: &mut Editor<'_>, spills: &Spills, frame: Value) {
    if !ed.has_debug_records() {
        return;
    }
    let (cx, tree, mut declared) = (ed.cx, DomTree::new(&Cfg::new(ed)), Vec::new());
    edit_records(ed, |ed, inst, mut record| {
        // A declaration holds wherever it stands, and what it names has the same place all along.
        if let Some(address) = declared_address(&record) {
            let is_own = |alloca: Inst| ed.is_static_alloca(alloca) && !ed.is_unused(alloca);
            if let Some(slot) = spills.slots.get(&address) {
                declared.push(relocated(cx, record, frame, slot.offset, true));
                return None;
            } else if address == frame || address.as_inst().is_some_and(is_own) {
                declared.push(record);
                return None;
            }
        }
        let is_there = |value: Value| match value.as_param() {
            Some(_) => value == frame,
            None => tree.value_dominates(ed.view(), value, inst),
        };
        record.map_values(|value| if is_there(value) { value } else { cx.poison(ed.type_of(value)) });
        tree.is_reachable(ed.block_of(inst)).then_some(record)
    });
    let start = ed.terminator(ed.entry());
    declared.into_iter().for_each(|record| ed.add_debug_record(start, record));
}

fn edit_records(ed: &mut Editor<'_>, mut edit: impl FnMut(&Editor<'_>, Inst, DebugRecord) -> Option<DebugRecord>) {
    for inst in ed.insts().take_while(|_| ed.has_debug_records()).collect::<Vec<_>>() {
        for record in ed.take_debug_records(inst) {
            if let Some(record) = edit(ed, inst, record) {
                ed.add_debug_record(inst, record);
            }
        }
    }
}

fn declared_address(record: &DebugRecord) -> Option<Value> {
    record.values.first().copied().filter(|_| record.kind == DebugRecordKind::Declare && !record.is_list)
}

/// The record with its address at `base` and `offset`, or else stored there.
fn relocated(cx: &Context, mut record: DebugRecord, base: Value, offset: u64, is_stored: bool) -> DebugRecord {
    let word = |name: &str| MdOperand::Word(cx.symbol(name));
    let mut steps = vec![word("DW_OP_plus_uconst"), MdOperand::Int(offset)];
    steps.extend(is_stored.then(|| word("DW_OP_deref")));
    if let Some(MdNode::Expression(rest)) = record.expression.map(|node| cx.md(node)) {
        steps.extend(rest);
    }
    (record.values[0], record.expression) = (base, Some(cx.intern_md(MdNode::Expression(steps.into()))));
    record
}

/// Copies of the nodes that belong to a coroutine's subprogram, for one part.
pub(super) struct Scopes(FxHashMap<Md, Md>);

impl Scopes {
    /// Gives `id` a subprogram like the coroutine's, if that has one.
    pub(super) fn new(cx: &mut Context, coroutine: Global, id: Global, part: Part) -> Option<Self> {
        let old = cx.attachment(cx.global(coroutine).attachments, Symbol::DBG)?;
        let MdNode::Record(DiKind::Subprogram, fields) = cx.md(old) else { return None };
        let new = cx.reserve_md();
        let mut scopes = Self([(old, new)].into_iter().collect());
        let field = |&(key, value): &(Symbol, MdOperand)| match (cx.bytes(key), value) {
            (b"declaration", _) => None,
            (b"linkageName", MdOperand::String(name)) => {
                Some((key, MdOperand::String(cx.symbol([cx.bytes(name), part.suffix().as_bytes()].concat()))))
            }
            (b"retainedNodes", MdOperand::Node(list)) => {
                let is_local =
                    |&node: &Md| matches!(cx.md(node), MdNode::Record(DiKind::LocalVariable | DiKind::Label, _));
                let locals = cx.md_tuple(list).iter().filter_map(|it| it.as_node()).filter(is_local);
                let copies = locals.map(|node| MdOperand::Node(scopes.local(cx, node))).collect();
                Some((key, MdOperand::Node(cx.intern_md(MdNode::Tuple(copies)))))
            }
            _ => Some((key, value)),
        };
        cx.define_md(new, MdNode::Record(DiKind::Subprogram, fields.iter().filter_map(field).collect()), true);
        cx.global_mut(id).attachments = cx.with_attachment(Default::default(), Symbol::DBG, Some(new));
        Some(scopes)
    }

    /// Moves the locations, loops and records of a part's body into its subprogram.
    pub(super) fn apply(&mut self, ed: &mut Editor<'_>) {
        let cx = ed.cx;
        for inst in ed.insts().collect::<Vec<_>>() {
            ed.set_loc(inst, ed.loc(inst).map(|loc| self.location(cx, loc)));
            let attachments = cx.map_attachments(ed.attachments(inst), |kind, node| match kind {
                Symbol::LOOP => Some(self.loop_id(cx, node)),
                Symbol::DI_ASSIGN_ID => Some(self.assignment(cx, node)),
                _ => Some(node),
            });
            ed.set_attachments(inst, attachments);
        }
        edit_records(ed, |_, _, mut record| {
            (record.loc, record.variable) = (self.location(cx, record.loc), self.local(cx, record.variable));
            if let DebugRecordKind::Assign { id, .. } = &mut record.kind {
                *id = self.assignment(cx, *id);
            }
            Some(record)
        });
    }

    /// A block, variable or label, copied if it lies in the coroutine's own subprogram.
    fn local(&mut self, cx: &Context, node: Md) -> Md {
        use DiKind::{Label, LexicalBlock, LexicalBlockFile, LocalVariable};
        let (mut chain, mut outer) = (Vec::new(), node);
        while !self.0.contains_key(&outer)
            && chain.len() <= cx.metadata_count()
            && let MdNode::Record(kind @ (Label | LexicalBlock | LexicalBlockFile | LocalVariable), fields) =
                cx.md(outer)
            && let Some(MdOperand::Node(scope)) = cx.md_field(outer, Symbol::SCOPE)
        {
            chain.push((outer, *kind, fields));
            outer = scope;
        }
        let mut new = self.0.get(&outer).copied().unwrap_or(outer);
        let is_moved = new != outer;
        for (old, kind, fields) in chain.into_iter().rev() {
            let field = |&(key, value): &_| (key, if key == Symbol::SCOPE { MdOperand::Node(new) } else { value });
            new = if is_moved { like(cx, old, MdNode::Record(kind, fields.iter().map(field).collect())) } else { old };
            self.0.insert(old, new);
        }
        new
    }

    fn location(&mut self, cx: &Context, loc: Md) -> Md {
        let (mut chain, mut outer) = (Vec::new(), Some(loc));
        while let Some(node) = outer.filter(|node| !self.0.contains_key(node) && chain.len() <= cx.metadata_count()) {
            let Some(&location) = cx.md_location(node) else { return loc };
            chain.push((node, location));
            outer = location.inlined_at;
        }
        let mut new = outer.and_then(|node| self.0.get(&node).copied());
        for (old, location) in chain.into_iter().rev() {
            let scope = self.local(cx, location.scope);
            let copy = like(cx, old, MdNode::Location(Location { scope, inlined_at: new, ..location }));
            new = Some(*self.0.entry(old).or_insert(copy));
        }
        new.unwrap_or(loc)
    }

    fn assignment(&mut self, cx: &Context, id: Md) -> Md {
        *self.0.entry(id).or_insert_with(|| cx.distinct_md(cx.md(id).clone()))
    }

    fn loop_id(&mut self, cx: &Context, id: Md) -> Md {
        if let Some(&done) = self.0.get(&id) {
            return done;
        }
        let new = cx.reserve_md();
        let operand = |&operand: &MdOperand| match operand {
            MdOperand::Node(node) if node == id => MdOperand::Node(new),
            MdOperand::Node(node) if cx.md_location(node).is_some() => MdOperand::Node(self.location(cx, node)),
            _ => operand,
        };
        cx.define_md(new, MdNode::Tuple(cx.md_tuple(id).iter().map(operand).collect()), true);
        self.0.insert(id, new);
        new
    }
}

/// A node that is distinct if `old` is.
fn like(cx: &Context, old: Md, node: MdNode) -> Md {
    if cx.is_distinct(old) { cx.distinct_md(node) } else { cx.intern_md(node) }
}
