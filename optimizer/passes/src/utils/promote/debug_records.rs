//! Keeps source variables visible to a debugger when the allocas that held them go.
//!
//! A `#dbg_declare` of an alloca becomes a `#dbg_value` at each store, and one of a split alloca becomes one for
//! each part, with a fragment.

use std::ops::Range;

use llathe_ir::{Context, DebugRecord, DebugRecordKind, Editor, Function, Inst, Md, MdNode, MdOperand, Symbol, Value};
use rustc_hash::FxHashMap;

const FRAGMENT: &str = "DW_OP_LLVM_fragment";
/// How many typedefs and qualifiers are looked through for a variable's size.
const TYPE_DEPTH: usize = 32;

/// The declarations of each alloca.
pub(crate) struct Variables(FxHashMap<Inst, Vec<DebugRecord>>);

impl Variables {
    pub(crate) fn collect(f: Function<'_>) -> Self {
        let mut declared = FxHashMap::<Inst, Vec<DebugRecord>>::default();
        if f.has_debug_records() {
            for record in f.insts().flat_map(|inst| f.debug_records(inst)) {
                if let (DebugRecordKind::Declare, &[address]) = (record.kind, &record.values[..])
                    && let Some(alloca) = address.as_inst()
                {
                    declared.entry(alloca).or_default().push(record);
                }
            }
        }
        Self(declared)
    }

    pub(crate) fn has(&self, alloca: Inst) -> bool {
        !self.0.is_empty() && self.0.contains_key(&alloca)
    }

    /// Says, before `point`, that the variables of `alloca` now hold `value`.
    #[inline]
    pub(crate) fn describe(&self, ed: &mut Editor<'_>, alloca: Inst, value: Value, point: Inst) {
        if !self.has(alloca) {
            return;
        }
        for declared in &self.0[&alloca] {
            // Any other expression computes an address, and says nothing of the stored value.
            if declared.expression.and_then(|expression| fragment_of(ed.cx, expression)).is_some() {
                let values = smallvec::smallvec![value];
                ed.add_debug_record(point, DebugRecord { kind: DebugRecordKind::Value, values, ..declared.clone() });
            }
        }
    }

    /// Says, before `point`, that the variables of `alloca` are in its memory again.
    pub(crate) fn restore(&self, ed: &mut Editor<'_>, alloca: Inst, point: Inst) {
        let cx = ed.cx;
        for declared in &self.0[&alloca] {
            let plain = declared.expression.filter(|&expression| fragment_of(cx, expression).is_some());
            let Some(MdNode::Expression(fragment)) = plain.map(|expression| cx.md(expression)) else { continue };
            let elements = [&[MdOperand::Word(cx.symbol("DW_OP_deref"))], &**fragment].concat();
            let expression = Some(cx.intern_md(MdNode::Expression(elements.into())));
            ed.add_debug_record(point, DebugRecord { kind: DebugRecordKind::Value, expression, ..declared.clone() });
        }
    }

    /// Declares that `part` holds these bytes of `whole`.
    pub(crate) fn split(&mut self, ed: &mut Editor<'_>, whole: Inst, part: Inst, bytes: Range<u64>) {
        if !self.has(whole) {
            return;
        }
        let cx = ed.cx;
        let narrow = |declared: &DebugRecord| {
            let size = variable_bits(cx, declared.variable)?;
            let held = fragment_of(cx, declared.expression?)?.unwrap_or(0..size);
            let bit = |byte: u64| held.start.saturating_add(byte.saturating_mul(8)).min(held.end).min(size);
            let (start, end) = (bit(bytes.start), bit(bytes.end));
            let fragment = [MdOperand::Word(cx.symbol(FRAGMENT)), MdOperand::Int(start), MdOperand::Int(end - start)];
            let elements = if end - start == size { &[][..] } else { &fragment };
            let expression = Some(cx.intern_md(MdNode::Expression(elements.into())));
            (start < end).then(|| DebugRecord {
                values: smallvec::smallvec![part.into()],
                expression,
                ..declared.clone()
            })
        };
        let records: Vec<DebugRecord> = self.0[&whole].iter().filter_map(narrow).collect();
        records.iter().for_each(|record| ed.add_debug_record(whole, record.clone()));
        self.0.insert(part, records);
    }

    pub(super) fn finish(self, ed: &mut Editor<'_>) {
        if self.0.keys().all(|&alloca| ed.is_placed(alloca)) {
            return;
        }
        let cx = ed.cx;
        let is_stale = |record: &DebugRecord| {
            record.kind == DebugRecordKind::Declare && record.values.iter().any(|&value| cx.is_poison(value))
        };
        let holders: Vec<Inst> =
            ed.insts().filter(|&inst| ed.debug_records(inst).any(|record| is_stale(&record))).collect();
        for inst in holders {
            let records = ed.take_debug_records(inst).into_iter();
            records.filter(|record| !is_stale(record)).for_each(|record| ed.add_debug_record(inst, record));
        }
    }
}

/// The bits that an expression selects if that is all it does, with `Some(None)` for the empty expression.
fn fragment_of(cx: &Context, expression: Md) -> Option<Option<Range<u64>>> {
    let MdNode::Expression(elements) = cx.md(expression) else { return None };
    match **elements {
        [] => Some(None),
        [MdOperand::Word(word), MdOperand::Int(start), MdOperand::Int(len)]
            if cx.bytes(word) == FRAGMENT.as_bytes() =>
        {
            Some(Some(start..start.checked_add(len)?))
        }
        _ => None,
    }
}

fn variable_bits(cx: &Context, variable: Md) -> Option<u64> {
    let field = |node, name| cx.md_field(node, name)?.as_node();
    let types = std::iter::successors(field(variable, Symbol::TYPE), |&ty| field(ty, Symbol::BASE_TYPE));
    types.take(TYPE_DEPTH).find_map(|ty| match cx.md_field(ty, Symbol::SIZE)? {
        MdOperand::Int(bits @ 1..) => Some(bits),
        _ => None,
    })
}
