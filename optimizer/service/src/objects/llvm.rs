//! Answers about a value as LLVM's own classes would give them, for the binding that stands in for llvmlite's.

use llathe_driver::Error;
use llathe_ir::eval::Float;
use llathe_ir::text;
use llathe_ir::{
    Attr, AttrList, AttrSet, Const, Context, FloatKind, Function, Global, GlobalKind, Inst, Op, Type, Value, ValueKind,
};
use serde::Deserialize;

use super::handles::{Handle, global, instruction};
use super::{Workspace, types};
use crate::{Reply, to_json};

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub(super) enum LlvmQuestion {
    // Of any value.
    Class,
    Text,
    Type,
    Attributes,
    // Of a number.
    Number,
    // Of a global.
    ValueType,
    Visibility,
    Storage,
    // Of an instruction.
    Operands,
}

impl Workspace<'_, '_> {
    pub(super) fn answer_as_llvm(&mut self, question: LlvmQuestion, handle: Handle) -> Reply {
        let (value, owner, cx) = (self.value(handle)?, handle.owner(), self.subject.context());
        let data = || global(value).map(|id| cx.global(id));
        Ok(match question {
            LlvmQuestion::Class => to_json(&class(cx, value)),
            LlvmQuestion::Text => to_json(&self.full_text(value, owner)?),
            LlvmQuestion::Type => to_json(&types::describe(cx, &[self.type_of(value, owner)?])),
            LlvmQuestion::ValueType => to_json(&types::describe(cx, &[data()?.value_type])),
            LlvmQuestion::Attributes => to_json(&self.attributes(value, owner)?),
            LlvmQuestion::Number => to_json(&number(cx, value)?),
            LlvmQuestion::Visibility => to_json(&data()?.visibility.keyword()),
            LlvmQuestion::Storage => to_json(&data()?.dll_storage.map_or("default", |storage| storage.keyword())),
            LlvmQuestion::Operands => {
                let (f, inst) = (self.subject.function(owner)?, instruction(value)?);
                let operand = |index| {
                    let value = declaration(f, inst, index).map_or(f.operand(inst, index), Value::from);
                    (index, Handle::of_local(owner, value).unwrap_or_else(|| self.constants.handle(cx, value)))
                };
                to_json(&operand_order(f, inst).into_iter().map(operand).collect::<Vec<_>>())
            }
        })
    }

    /// What defines a value, or else the value with its type.
    fn full_text(&self, value: Value, owner: Global) -> Result<String, Error> {
        let (cx, f) = (self.subject.context(), || self.subject.function(owner));
        let typed = |text: String| Ok(format!("{} {text}", text::type_to_string(cx, self.type_of(value, owner)?)));
        match (value.kind(), value.as_global().map(|id| cx.global(id))) {
            (_, Some(data)) if data.as_variable().is_some() => Ok(text::global_to_string(cx, owner).trim_end().into()),
            (_, Some(data)) if data.as_function().is_none() || data.is_declaration() => {
                Ok(text::global_to_string(cx, owner))
            }
            (_, Some(_)) => Ok(text::function_to_string(f()?)),
            (ValueKind::Inst(inst), _) => Ok(format!("  {}", text::inst_to_string(f()?, inst))),
            (ValueKind::Block(block), _) => {
                Ok(format!("\n{}", text::block_to_string(f()?, block).trim_start_matches('\n')))
            }
            (ValueKind::Param(index), _) if cx.global(owner).is_declaration() => typed(format!("%{index}")),
            _ => typed(self.text(value, owner)?),
        }
    }

    /// Each attribute of a variable or parameter. Of a function or call, as in llvmlite, its sets up to the first empty one.
    fn attributes(&self, value: Value, owner: Global) -> Result<Vec<String>, Error> {
        let cx = self.subject.context();
        let each = |set: AttrSet| cx.attrs(set).iter().map(|&attr: &Attr| text::attr_to_string(cx, attr)).collect();
        let sets = |list: AttrList| {
            let sets = [cx.function_attrs(list), cx.result_attrs(list)].into_iter();
            let sets = sets.chain(cx.all_param_attrs(list).iter().copied()).take_while(|&set| set != AttrSet::EMPTY);
            sets.map(each).map(|attrs: Vec<String>| attrs.join(" ")).collect()
        };
        Ok(match (value.kind(), value.as_global().map(|id| &cx.global(id).kind)) {
            (_, Some(GlobalKind::Function(info))) => sets(info.attrs),
            (_, Some(GlobalKind::Variable(info))) => each(info.attrs),
            (ValueKind::Param(index), _) => each(cx.param_attrs(cx.global_attrs(owner), index as usize)),
            (ValueKind::Inst(inst), _) => {
                sets(self.subject.function(owner)?.call(inst).map_or(AttrList::EMPTY, |call| call.info.attrs))
            }
            _ => Vec::new(),
        })
    }
}

fn class(cx: &Context, value: Value) -> &'static str {
    let Some(constant) = cx.constant(value) else {
        return match value.kind() {
            ValueKind::Inst(_) => "instruction",
            ValueKind::Block(_) => "basic_block",
            _ => "argument",
        };
    };
    let ty = cx.const_type(value);
    let is_datum = |part: &Value| match cx.constant(*part) {
        Some(Const::Int(number)) => matches!(number.width(), 8 | 16 | 32 | 64),
        Some(Const::Float(_)) => cx.size_in_bits(cx.const_type(*part)) <= Some(64),
        _ => false,
    };
    let sequence = |parts: &[Value]| match (ty.is_vector(), parts.iter().all(is_datum)) {
        (true, true) => "constant_data_vector",
        (true, false) => "constant_vector",
        (false, true) => "constant_data_array",
        (false, false) => "constant_array",
    };
    match constant {
        Const::Int(_) => "constant_int",
        Const::Float(_) => "constant_fp",
        Const::Zero if ty.is_ptr() => "constant_pointer_null",
        Const::Zero if ty == Type::TOKEN => "constant_token_none",
        Const::Zero => "constant_aggregate_zero",
        Const::Undef => "undef_value",
        Const::Poison => "poison_value",
        Const::Aggregate(_) if ty.is_struct() => "constant_struct",
        Const::Aggregate(parts) => sequence(parts),
        Const::Splat(lane) => sequence(&[lane]),
        Const::Bytes(_) => "constant_data_array",
        Const::Global(id) => match cx.global(id).kind {
            GlobalKind::Function(_) => "function",
            GlobalKind::Variable(_) => "global_variable",
            GlobalKind::Alias(_) => "global_alias",
            GlobalKind::IFunc(_) => "global_ifunc",
        },
        Const::Intrinsic(_) => "function",
        Const::BlockAddress(..) => "block_address",
        Const::Asm(_) => "inline_asm",
        Const::Metadata(_) => "metadata_as_value",
        _ => "constant_expr",
    }
}

/// The bytes of an integer, or of the `double` nearest to a floating-point number, lowest first; its width; and whether
/// they are exact.
fn number(cx: &Context, value: Value) -> Result<(Vec<u8>, u32, bool), Error> {
    if let Some(number) = cx.as_int(value) {
        return Ok((number.to_le_bytes(), number.width(), true));
    }
    let float = cx.as_float(value).and_then(|bits| Some(Float::new(cx.const_type(value).float_kind()?, bits)));
    let float = float.ok_or_else(|| Error::usage("expected a number"))?;
    let double = float.convert(FloatKind::Double).map_err(|_| Error::usage("this number cannot be converted"))?;
    let is_exact = float.is_nan() || double.convert(float.kind) == Ok(float);
    Ok(((double.bits as u64).to_le_bytes().into(), 64, is_exact))
}

/// The declaration that stands for an operand, if that is a known intrinsic.
fn declaration(f: Function<'_>, inst: Inst, index: usize) -> Option<Global> {
    let call = f.call(inst).filter(|_| index == 0)?;
    f.cx.find_global(call.intrinsic()?.mangled_name(f.cx, call.info.function_type))
}

/// The positions of the operands that LLVM 22 counts as such, in its order.
fn operand_order(f: Function<'_>, inst: Inst) -> Vec<usize> {
    let count = f.operands(inst).len();
    match f.op(inst) {
        Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) | Op::CatchPad | Op::CleanupPad => (1..count).chain([0]).collect(),
        Op::CondBr => vec![0, 2, 1],
        Op::Phi => (0..count).step_by(2).collect(),
        Op::Switch => [0].into_iter().chain((1..count).step_by(2)).collect(),
        Op::ExtractValue => vec![0],
        Op::InsertValue | Op::ShuffleVector => vec![0, 1],
        Op::CatchSwitch { to_caller: false } => [0, count - 1].into_iter().chain(1..count - 1).collect(),
        _ => (0..count).collect(),
    }
}
