//! Blocks, instructions and debug records.
//!
//! The verifier quotes instructions, so one with the wrong operands must still print.

use std::cmp::Reverse;
use std::ops::{Deref, DerefMut};

use cranelift_entity::SecondaryMap;

use super::locals::Locals;
use super::printer::Printer;
use crate::write::is_dangling;
use crate::{
    Access, AtomicOrdering, Block, Call, DebugRecord, DebugRecordKind, Function, Inst, Op, Sort, Symbol, Type, Value,
};

/// The column of the comment that lists a block's predecessors.
const COMMENT_COLUMN: usize = 50;
/// What starts a further line of an instruction.
const CONTINUATION: &str = "\n          ";

pub(super) struct BodyPrinter<'p, 'm, 'f> {
    pub printer: &'p mut Printer<'m>,
    pub locals: Locals<'f>,
    function: Function<'f>,
}

impl<'m> Deref for BodyPrinter<'_, 'm, '_> {
    type Target = Printer<'m>;

    #[inline(always)]
    fn deref(&self) -> &Printer<'m> {
        self.printer
    }
}

impl DerefMut for BodyPrinter<'_, '_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.printer
    }
}

impl<'p, 'm, 'f> BodyPrinter<'p, 'm, 'f> {
    pub fn new(printer: &'p mut Printer<'m>, function: Function<'f>) -> Self {
        Self { printer, locals: Locals::new(function), function }
    }

    #[inline(always)]
    fn put(&mut self, text: &str) -> &mut Self {
        self.text(text);
        self
    }

    /// The name, the body's own parameters and the blocks.
    pub fn bare_definition(&mut self) {
        let function = self.function;
        self.text("define ").global_name(function.id);
        self.put("(").separated(function.params(), Self::typed_value).put(") {\n").blocks();
        self.text("}\n");
    }

    pub fn blocks(&mut self) {
        let function = self.function;
        self.some_blocks(&mut function.blocks());
    }

    pub fn some_blocks(&mut self, blocks: &mut dyn Iterator<Item = Block>) {
        let function = self.function;
        let mut positions = SecondaryMap::<Block, u32>::with_capacity(function.block_id_bound());
        function.blocks().zip(0..).for_each(|(block, position)| positions[block] = position);
        let mut preds = Vec::new();
        for block in blocks {
            if block != function.entry() {
                preds.clear();
                preds.extend(function.predecessors(block));
                preds.sort_on(|&pred| Reverse(positions[pred]));
                self.label(block, &preds);
            } else if !function.name(block).is_empty() {
                self.locals.print(self.printer, block.into());
                self.text(":\n");
            }
            for inst in function.block_insts(block) {
                if function.has_debug_records() {
                    function.debug_records(inst).for_each(|record| self.debug_record(&record));
                }
                self.put("  ").instruction(inst);
                self.text("\n");
            }
        }
    }

    fn label(&mut self, block: Block, preds: &[Block]) {
        let start = self.text("\n").out.len();
        self.locals.print(self.printer, block.into());
        let end = (start + COMMENT_COLUMN).max(self.text(": ").out.len());
        self.out.resize(end, b' ');
        self.text(if preds.is_empty() { "; No predecessors!" } else { "; preds = " });
        self.separated(preds.iter().copied(), |body, pred| body.value(pred.into()));
        self.text("\n");
    }

    #[inline]
    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            self.text_if(index > 0, ", ");
            print(self, item);
        }
        self
    }

    #[inline]
    pub fn value(&mut self, value: Value) {
        if value.is_const() { self.constant(value) } else { self.locals.print(self.printer.text("%"), value) }
    }

    #[inline]
    fn type_of(&self, value: Value) -> Type {
        if value.is_const() { self.type_of_constant(value) } else { self.function.type_of(value) }
    }

    fn typed_value(&mut self, value: Value) {
        let ty = self.type_of(value);
        self.ty(ty);
        self.put(" ").value(value);
    }

    fn typed_values(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values.iter().copied(), Self::typed_value)
    }

    fn values(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values.iter().copied(), Self::value)
    }

    pub fn instruction(&mut self, inst: Inst) {
        let function = self.function;
        let (op, ty) = (function.op(inst), function.result_type(inst));
        if ty != Type::VOID {
            self.value(inst.into());
            self.text(" = ");
        }
        let call = op.call_info().filter(|_| !function.operands(inst).is_empty()).and_then(|_| function.call(inst));
        if let Some(tail) = call.and_then(|call| call.info.tail) {
            self.text(tail.keyword()).text(" ");
        }
        self.text(op.keyword()).flags(function.flags(inst)).predicate(op);
        match call {
            Some(call) => self.call(op, call, function.operands(inst)),
            None => self.operands(op, ty, function.operands(inst)),
        }
        if let Some(loc) = function.loc(inst) {
            self.text(", !dbg ").node(loc);
        }
        self.attachments(function.attachments(inst), ", ");
    }

    fn operands(&mut self, op: Op, ty: Type, operands: &[Value]) {
        if op != Op::Unreachable {
            self.text(" ");
        }
        match (op, operands) {
            (Op::Load(access) | Op::Store(access), _) => {
                self.text_if(access.ordering.is_some(), "atomic ").text_if(access.volatile, "volatile ");
                if ty != Type::VOID {
                    self.ty(ty);
                    self.text(", ");
                }
                self.typed_values(operands).access(access, None);
            }
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs]) => {
                self.typed_value(lhs);
                self.put(", ").value(rhs);
            }
            (Op::Cast(_), _) => self.typed_values(operands).text(" to ").ty(ty),
            (Op::VaArg, _) => self.typed_values(operands).text(", ").ty(ty),
            (Op::Gep(source), _) => {
                self.ty(source);
                self.put(", ").typed_values(operands);
            }
            (Op::Phi, _) => {
                self.ty(ty);
                self.text_if(!operands.is_empty(), " ");
                self.separated(operands.chunks(2), |body, pair| _ = body.put("[ ").values(pair).text(" ]"));
            }
            (Op::Alloca { allocated, align, in_alloca, swift_error }, &[count]) => {
                self.text_if(in_alloca, "inalloca ").text_if(swift_error, "swifterror ").ty(allocated);
                if count != self.cx.int(Type::I32, 1) {
                    self.put(", ").typed_value(count);
                }
                self.text(", align ").number(align.bytes());
                if let Some(space @ 1..) = ty.address_space() {
                    self.text(",").address_space(space);
                }
            }
            (Op::ExtractValue, [_, path @ ..]) | (Op::InsertValue, [_, _, path @ ..]) => {
                self.typed_values(&operands[..operands.len() - path.len()]);
                path.iter().filter_map(|&index| self.function.cx.as_u64(index)).for_each(|index| {
                    self.printer.text(", ").number(index);
                });
            }
            (Op::Ret, []) => _ = self.text("void"),
            (Op::Switch, [_, _, cases @ ..]) => {
                self.typed_values(&operands[..2]).text(" [");
                cases.chunks(2).for_each(|case| _ = self.put("\n    ").typed_values(case));
                self.text("\n  ]");
            }
            (Op::IndirectBr, [address, targets @ ..]) => {
                self.typed_values(&[*address]).put(", [").typed_values(targets).text("]");
            }
            _ => self.rare_operands(op, ty, operands),
        }
    }

    fn rare_operands(&mut self, op: Op, ty: Type, operands: &[Value]) {
        match (op, operands) {
            (Op::Fence(ordering, scope), _) => {
                self.out.pop();
                self.ordering(scope, ordering);
            }
            (Op::CmpXchg { access, failure, weak }, _) => {
                self.text_if(weak, "weak ").text_if(access.volatile, "volatile ");
                self.typed_values(operands).access(access, Some(failure));
            }
            (Op::AtomicRmw(op, access), _) => {
                self.text_if(access.volatile, "volatile ").text(op.keyword()).text(" ");
                self.typed_values(operands).access(access, None);
            }
            (Op::LandingPad { cleanup }, _) => {
                self.ty(ty);
                self.text_if(cleanup, CONTINUATION).text_if(cleanup, "cleanup");
                for &clause in operands {
                    let is_array = self.type_of(clause).is_aggregate() && !self.type_of(clause).is_struct();
                    self.put(CONTINUATION).put(if is_array { "filter " } else { "catch " }).typed_value(clause);
                }
            }
            (Op::CatchPad | Op::CleanupPad, [parent, args @ ..]) => {
                self.put("within ").values(&[*parent]).put(" [").typed_values(args).text("]");
            }
            (Op::CatchSwitch { to_caller }, [parent, targets @ ..]) => {
                let (handlers, unwind) = targets.split_at(targets.len().saturating_sub(usize::from(!to_caller)));
                self.put("within ").values(&[*parent]).put(" [").typed_values(handlers).put("]").unwind_target(unwind);
            }
            (Op::CatchRet, [pad, target @ ..]) => {
                _ = self.put("from ").values(&[*pad]).put(" to ").typed_values(target)
            }
            (Op::CleanupRet, [pad, unwind @ ..]) => self.put("from ").values(&[*pad]).unwind_target(unwind),
            (Op::Target { .. }, _) => {
                let name = (self.target_name)(op);
                self.ty(ty);
                self.put(" ").put(&name).put("(").typed_values(operands).text(")");
            }
            _ => _ = self.typed_values(operands),
        }
    }

    fn unwind_target(&mut self, target: &[Value]) {
        self.put(if target.is_empty() { " unwind to caller" } else { " unwind " }).typed_values(target);
    }

    fn ordering(&mut self, scope: Symbol, ordering: AtomicOrdering) {
        if scope != Symbol::EMPTY {
            self.text(" syncscope(").string(scope).text(")");
        }
        self.text(" ").text(ordering.keyword());
    }

    #[inline]
    fn access(&mut self, access: Access, failure: Option<AtomicOrdering>) {
        if let Some(ordering) = access.ordering {
            self.ordering(access.scope, ordering);
            failure.into_iter().for_each(|failure| self.ordering(Symbol::EMPTY, failure));
        }
        self.text(", align ").number(access.align.bytes());
    }

    fn call(&mut self, op: Op, call: Call, operands: &[Value]) {
        let (cx, info, numbering) = (self.cx, call.info, self.numbering);
        let signature = cx.signature(info.function_type);
        self.convention(info.convention).attrs(cx.result_attrs(info.attrs));
        let space = self.type_of(call.callee).address_space().unwrap_or(0);
        if !matches!(op, Op::CallBr(_)) && (space != 0 || cx.data_layout().program_space != 0) {
            self.address_space(space);
        }
        self.text(" ").ty(if signature.variadic { info.function_type } else { signature.result });
        match call.intrinsic().and_then(|intrinsic| numbering.intrinsic_names.get(&(intrinsic, info.function_type))) {
            Some(name) => _ = self.text(" @").name(name),
            None => self.put(" ").value(call.callee),
        }
        self.put("(").separated(call.args.iter().enumerate(), |body, (index, &arg)| {
            let ty = body.type_of(arg);
            body.text_if(ty != Type::METADATA && signature.params.get(index) == Some(&Type::METADATA), "metadata ")
                .ty(ty);
            body.attrs(cx.param_attrs(info.attrs, index));
            body.put(" ").value(arg);
        });
        let forwards = call.is_must_tail() && cx.signature(self.function.global().value_type).variadic;
        self.ellipsis(forwards, call.args.len()).text(")").group_reference(cx.function_attrs(info.attrs));
        if !info.bundles.is_empty() {
            self.bundles(&info.bundles, call.bundle_operands);
        }
        if let [first, others @ ..] = &operands[1 + call.args.len() + call.bundle_operands.len()..] {
            self.put(CONTINUATION).put("to ").typed_value(*first);
            match op {
                Op::CallBr(_) => _ = self.put(" [").typed_values(others).text("]"),
                _ => self.unwind_target(others),
            }
        }
    }

    fn bundles(&mut self, bundles: &[(Symbol, u32)], mut operands: &[Value]) {
        self.put(" [ ").separated(bundles, |body, &(tag, count)| {
            let own;
            (own, operands) = operands.split_at(operands.len().min(count as usize));
            body.string(tag);
            body.put("(").typed_values(own).text(")");
        });
        self.text(" ]");
    }

    fn debug_record(&mut self, record: &DebugRecord) {
        self.text(match record.kind {
            DebugRecordKind::Value => "    #dbg_value(",
            DebugRecordKind::Declare => "    #dbg_declare(",
            DebugRecordKind::DeclareValue => "    #dbg_declare_value(",
            DebugRecordKind::Assign { .. } => "    #dbg_assign(",
            DebugRecordKind::Label => "    #dbg_label(",
        });
        if record.kind != DebugRecordKind::Label {
            let is_list = record.is_list || record.values.len() != 1;
            self.text_if(is_list, "!DIArgList(");
            self.separated(record.values.iter().copied(), Self::record_value).text_if(is_list, ")").text(", ");
        }
        self.node(record.variable);
        record.expression.into_iter().for_each(|expression| self.text(", ").node(expression));
        if let DebugRecordKind::Assign { id, address, address_expression } = record.kind {
            self.text(", ").node(id);
            self.put(", ").record_value(address);
            self.text(", ").node(address_expression);
        }
        self.text(", ").node(record.loc);
        self.text(")\n");
    }

    fn record_value(&mut self, value: Value) {
        let ty = self.type_of(value);
        if ty == Type::METADATA {
            self.value(value);
        } else if is_dangling(self.cx, value) {
            self.typed_value(self.cx.poison(ty));
        } else {
            self.typed_value(value);
        }
    }
}
