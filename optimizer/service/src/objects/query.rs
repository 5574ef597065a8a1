//! Answers questions about one value.

use llathe_driver::Error;
use llathe_ir::{Context, Function, Global, Op, Value, ValueKind, text};
use serde::Deserialize;

use super::Workspace;
use super::handles::{Handle, Subject, block, global, instruction};
use crate::{Reply, to_json};

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub(super) enum Question {
    // Of any value.
    Name,
    Type,
    Text,
    Users,
    // Of a constant.
    Integer,
    // Of a global.
    ValueType,
    Linkage,
    IsDeclaration,
    Initializer,
    // Of a function.
    Parameters,
    Blocks,
    // Of a block.
    Instructions,
    Successors,
    Predecessors,
    // Of an instruction.
    Opcode,
    Predicate,
    Flags,
    Operands,
    Arguments,
    Block,
    HasSideEffects,
}

impl Workspace<'_, '_> {
    pub(super) fn answer(&mut self, question: Question, handle: Handle) -> Reply {
        let (value, owner, cx) = (self.value(handle)?, handle.owner(), self.subject.context());
        let body = || self.subject.function(owner);
        let data = || global(value).map(|id| cx.global(id));
        let is_declaration = value.as_global().is_some_and(|id| cx.global(id).is_declaration());
        let values: Vec<Value> = match question {
            Question::Name => return Ok(to_json(&self.name(value, owner)?)),
            Question::Text => return Ok(to_json(&self.text(value, owner)?)),
            Question::Users => return Ok(to_json(&self.users(value, owner)?)),
            Question::Type => return Ok(to_json(&text::type_to_string(cx, self.type_of(value, owner)?))),
            Question::Integer => return Ok(to_json(&cx.as_int(value).map(|_| text::constant_to_string(cx, value)))),
            Question::ValueType => return Ok(to_json(&text::type_to_string(cx, data()?.value_type))),
            Question::Linkage => return Ok(to_json(&data()?.linkage.keyword())),
            Question::IsDeclaration => return Ok(to_json(&is_declaration)),
            Question::Opcode => return Ok(to_json(&body()?.op(instruction(value)?).keyword())),
            Question::Predicate => return Ok(to_json(&predicate(body()?.op(instruction(value)?)))),
            Question::Flags => return Ok(to_json(&text::flags_to_string(cx, body()?.flags(instruction(value)?)))),
            Question::HasSideEffects => return Ok(to_json(&!body()?.effects(instruction(value)?).can_drop())),
            Question::Initializer => data()?.as_variable().and_then(|it| it.initializer).into_iter().collect(),
            Question::Parameters | Question::Blocks if is_declaration => Vec::new(),
            Question::Parameters => body()?.params().collect(),
            Question::Blocks => body()?.blocks().map(Value::from).collect(),
            Question::Instructions => body()?.block_insts(block(value)?).map(Value::from).collect(),
            Question::Successors => body()?.successors(block(value)?).map(Value::from).collect(),
            Question::Predecessors => body()?.predecessors(block(value)?).map(Value::from).collect(),
            Question::Operands => body()?.operands(instruction(value)?).to_vec(),
            Question::Arguments => body()?.call(instruction(value)?).map(|call| call.args.to_vec()).unwrap_or_default(),
            Question::Block => vec![body()?.block_of(instruction(value)?).into()],
        };
        let handle = |value| Handle::of_local(owner, value).unwrap_or_else(|| self.constants.handle(cx, value));
        Ok(to_json(&values.into_iter().map(handle).collect::<Vec<_>>()))
    }

    fn name(&self, value: Value, owner: Global) -> Result<String, Error> {
        Ok(match (value.as_global(), value.as_intrinsic()) {
            (Some(id), _) => self.subject.context().global_name(id).into_owned(),
            (_, Some(intrinsic)) => format!("llvm.{intrinsic}"),
            _ if value.is_const() || self.subject.context().global(owner).is_declaration() => String::new(),
            _ => String::from_utf8_lossy(self.subject.function(owner)?.name(value)).into_owned(),
        })
    }

    /// An instruction or function in full, and anything else as an operand.
    pub(super) fn text(&self, value: Value, owner: Global) -> Result<String, Error> {
        let (cx, f) = (self.subject.context(), self.subject.function(owner));
        Ok(match (value.kind(), f) {
            (ValueKind::Const, Ok(f)) if value == f.id.into() => text::function_to_string(f),
            (ValueKind::Const, _) => constant_text(cx, value),
            (ValueKind::Inst(inst), f) => text::inst_to_string(f?, inst),
            (_, f) => text::value_to_string(f?, value),
        })
    }

    /// The instruction of each use. Constants have no use lists, so theirs are searched for.
    fn users(&self, value: Value, owner: Global) -> Result<Vec<Handle>, Error> {
        let in_function = |f: Function<'_>| -> Vec<Handle> {
            let uses = |inst| f.operands(inst).iter().filter(|&&operand| operand == value).map(move |_| inst);
            let users: Vec<_> =
                if value.is_const() { f.insts().flat_map(uses).collect() } else { f.users(value).collect() };
            users.into_iter().filter_map(|user| Handle::of_local(f.id, user.into())).collect()
        };
        Ok(match &self.subject {
            _ if !value.is_const() => in_function(self.subject.function(owner)?),
            Subject::Module(module) => module.definitions().flat_map(in_function).collect(),
            Subject::Function(ed) => in_function(ed.view()),
        })
    }
}

fn constant_text(cx: &Context, value: Value) -> String {
    value.as_intrinsic().map_or_else(|| text::constant_to_string(cx, value), |intrinsic| format!("@llvm.{intrinsic}"))
}

fn predicate(op: Op) -> Option<&'static str> {
    match op {
        Op::ICmp(predicate) => Some(predicate.keyword()),
        Op::FCmp(predicate) => Some(predicate.keyword()),
        _ => None,
    }
}
