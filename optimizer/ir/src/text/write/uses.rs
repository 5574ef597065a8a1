//! Lists what a global or a body refers to that needs a number, a name or a declaration, in order of first use.

use rustc_hash::FxHashSet;

use crate::{
    Attachments, AttrList, AttrSet, DebugRecordKind, Function, GlobalData, GlobalKind, Inst, Intrinsic, Md, Op, Type,
    Value,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Used {
    Type(Type),
    Constant(Value),
    Node(Md),
    Attachments(Attachments),
    Group(AttrSet),
    Attrs(AttrList),
    /// An intrinsic with the type that it is called with.
    Intrinsic(Intrinsic, Type),
}

pub(super) fn of_global(data: &GlobalData) -> Vec<Used> {
    let attrs = match &data.kind {
        GlobalKind::Function(info) => Used::Attrs(info.attrs),
        GlobalKind::Variable(info) => Used::Group(info.attrs),
        _ => Used::Group(AttrSet::EMPTY),
    };
    let fixed = [Used::Type(data.value_type), attrs, Used::Attachments(data.attachments)];
    fixed.into_iter().chain(data.operands().map(Used::Constant)).collect()
}

pub(super) fn of_body(function: Function) -> Vec<Used> {
    let mut list = UseList::default();
    function.insts().for_each(|inst| list.add_inst(function, inst));
    list.order
}

pub(super) fn of_inst(function: Function, inst: Inst) -> Vec<Used> {
    let mut list = UseList::default();
    list.add_inst(function, inst);
    list.order
}

#[derive(Default)]
struct UseList {
    order: Vec<Used>,
    seen: FxHashSet<Used>,
}

impl UseList {
    fn add(&mut self, used: Used) {
        if self.seen.insert(used) {
            self.order.push(used);
        }
    }

    #[inline]
    fn add_type(&mut self, ty: Type) {
        if !ty.is_scalar() && ty != Type::VOID {
            self.add(Used::Type(ty));
        }
    }

    #[inline]
    fn add_value(&mut self, value: Value) {
        if value.as_interned().is_some() && value != Value::NULL {
            self.add(Used::Constant(value));
        }
    }

    fn add_inst(&mut self, function: Function, inst: Inst) {
        if function.has_debug_records() {
            self.add_records(function, inst);
        }
        let (op, operands) = (function.op(inst), function.operands(inst));
        self.add_type(function.result_type(inst));
        operands.iter().for_each(|&value| self.add_value(value));
        if let Op::Alloca { allocated: ty, .. } | Op::Gep(ty) = op {
            self.add_type(ty);
        } else if let Some(info) = op.call_info().map(|info| function.cx.call_info(info)) {
            self.add(Used::Attrs(info.attrs));
            self.add_type(info.function_type);
            if let Some(intrinsic) = operands.first().and_then(|callee| callee.as_intrinsic()) {
                self.add(Used::Intrinsic(intrinsic, info.function_type));
            }
        }
        // Most locations come once, so looking for repeats would cost more than it saves.
        self.order.extend(function.loc(inst).map(Used::Node));
        if function.attachments(inst) != Attachments::NONE {
            self.add(Used::Attachments(function.attachments(inst)));
        }
    }

    fn add_records(&mut self, function: Function, inst: Inst) {
        for record in function.debug_records(inst) {
            record.values.iter().for_each(|&value| self.add_value(value));
            self.add(Used::Node(record.variable));
            record.expression.into_iter().for_each(|expression| self.add(Used::Node(expression)));
            if let DebugRecordKind::Assign { id, address, address_expression } = record.kind {
                self.add(Used::Node(id));
                self.add_value(address);
                self.add(Used::Node(address_expression));
            }
            self.add(Used::Node(record.loc));
        }
    }
}
