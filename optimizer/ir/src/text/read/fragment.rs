//! Reads a type, a constant or an instruction that is to join an existing module.
//!
//! The text can name the module's globals and struct types, but not its metadata or attribute groups.

use super::body::{BodyScratch, ReadBody};
use super::cursor::Cursor;
use super::globals::Parameter;
use super::names::Name;
use super::parser::{GlobalEntry, Parser, Scope};
use super::{ParseError, Parsed, error_at};
use crate::{Context, Editor, FunctionType, Inst, SourcePos, Type, Value, ValueKind};

/// Reads a type, such as `i32 (ptr, ...)`.
pub fn parse_type(cx: &Context, source: &str) -> Result<Type, ParseError> {
    read_whole(cx, source, |parser| parser.any_type()).map_err(|error| *error)
}

/// Reads a constant with its type, such as `i32 7` or `ptr @table`.
pub fn parse_constant(cx: &Context, source: &str) -> Result<Value, ParseError> {
    read_whole(cx, source, |parser| parser.typed_constant()).map_err(|error| *error)
}

/// Reads one instruction, in which `%.0`, `%.1` and so on stand for `values`. They may be blocks.
///
/// The instruction is well typed but not verified, and is in no block yet. On an error the function is unchanged.
///
/// ```
/// use llathe_ir::{Module, Value, text};
///
/// let mut module: Module = "define i8 @f(i8 %x) { ret i8 %x }".parse()?;
/// let mut ed = module.editors().next().unwrap();
/// let twice = text::parse_instruction(&mut ed, "%twice = shl nuw i8 %.0, 1", &[Value::param(0)])?;
/// ed.prepend(ed.entry(), twice);
/// assert!(ed.view().to_string().contains("%twice = shl nuw i8 %x, 1"));
/// # Ok::<(), text::ParseError>(())
/// ```
pub fn parse_instruction(ed: &mut Editor<'_>, source: &str, values: &[Value]) -> Result<Inst, ParseError> {
    read_instruction(ed, source, values).map_err(|error| {
        // The place is one in the body that was put around the text.
        let offset = error.pos.offset().map_or(0, |offset| offset.saturating_sub(1).min(source.len()));
        ParseError { pos: SourcePos::at(offset), ..*error }
    })
}

fn read_whole<T>(cx: &Context, source: &str, rule: impl FnOnce(&mut Parser<'_, '_>) -> Parsed<T>) -> Parsed<T> {
    let scope = scope_for(cx, source.as_bytes());
    let mut parser = Parser::new(source.as_bytes(), cx, &scope);
    parser.advance(0);
    let result = rule(&mut parser)?;
    parser.refuse_retired_expression()?;
    if !parser.block_references.is_empty() {
        return error_at(0, "`blockaddress` can only be read with the whole module");
    }
    if parser.rest().is_empty() { Ok(result) } else { parser.expected("the end") }
}

/// Reads the text as a function of its own, whose parameters and further blocks are `values`, and copies it from there.
fn read_instruction(ed: &mut Editor<'_>, source: &str, values: &[Value]) -> Parsed<Inst> {
    let cx = ed.cx;
    let named = values.iter().enumerate().map(|(index, &value)| (format!(".{index}"), value));
    let (blocks, params): (Vec<_>, Vec<_>) = named.partition(|(_, value)| value.as_block().is_some());
    let labels: String = blocks.iter().map(|(name, _)| format!("{name}: unreachable\n")).collect();
    let text = format!("{{{source}\nunreachable\n{labels}}}");
    let scope = scope_for(cx, text.as_bytes());
    let mut parser = Parser::new(text.as_bytes(), cx, &scope);
    let signature = FunctionType {
        params: params.iter().map(|&(_, value)| ed.type_of(value)).collect(),
        ..*cx.signature(ed.global().value_type)
    };
    let names =
        params.iter().map(|(name, _)| Parameter { name: Some(Name::Text(name.clone().into_bytes().into())), at: 0 });
    let ReadBody { body, undeclared_calls, .. } =
        parser.body(ed.id, &signature, names.collect(), text.len(), &mut BodyScratch::default())?;

    let read = body.first_inst(body.entry()).expect("a block that was read has a terminator");
    let expected_blocks = 1 + usize::from(body.op(read).is_terminator()) + blocks.len();
    let is_alone = body.inst_count() == 2 + blocks.len() && body.blocks().count() == expected_blocks;
    if !is_alone || body.has_debug_records() || !parser.block_references.is_empty() {
        return error_at(0, "expected one instruction, without `blockaddress`");
    }
    let translate = |value: &Value| match value.kind() {
        ValueKind::Const => Some(*value),
        ValueKind::Param(index) => Some(params[index as usize].1),
        ValueKind::Block(block) => blocks.iter().find(|it| it.0.as_bytes() == body.name(block)).map(|it| it.1),
        ValueKind::Inst(_) => None,
    };
    let Some(mut operands) = body.operands(read).iter().map(translate).collect::<Option<Vec<_>>>() else {
        return error_at(0, "the instruction can only use constants and the values that it was given");
    };
    if let Some(call) = undeclared_calls.iter().find(|call| call.unresolved.is_some()) {
        let Some(declared) = cx.find_global(&call.name) else { return error_at(0, "this intrinsic is not declared") };
        operands[0] = declared.into();
    }
    let inst = ed.create(body.op(read), body.result_type(read), &operands);
    ed.set_flags(inst, body.flags(read));
    ed.set_attachments(inst, body.attachments(read));
    ed.set_name(inst, body.name(read));
    Ok(inst)
}

/// The globals and struct types that `source` may mention. A name that two structs share stands for neither.
fn scope_for<'a>(cx: &Context, source: &'a [u8]) -> Scope<'a> {
    let mut scope = Scope::default();
    for pos in memchr::memchr2_iter(b'@', b'%', source) {
        let Ok(name @ Name::Text(_)) = (Cursor { source, pos }).name() else { continue };
        if source[pos] == b'@' {
            // Intrinsics are read as if they were not declared, which finds the known ones by their names.
            if let Some(id) = cx.find_global(name.text()).filter(|_| !name.text().starts_with(b"llvm.")) {
                let pointer_type = cx.global(id).pointer_type();
                scope.globals.insert(&name, GlobalEntry { id: Some(id), pointer_type, intrinsic: None });
            }
        } else if !name.text().starts_with(b".")
            && let [ty] = cx.structs_named(cx.symbol(name.text()))[..]
        {
            scope.types.insert(&name, ty);
        }
    }
    scope
}
