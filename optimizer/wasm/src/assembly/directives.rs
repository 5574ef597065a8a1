//! Turns the globals and tables that assembly declares or defines into variables of the module.

use llathe_ir::{Attr, Context, Global, GlobalData, GlobalKind, Linkage, Module, Type, VariableInfo, Visibility};
use rustc_hash::FxHashSet;

use super::{Statement, split_symbol, statements, templates};
use crate::Error;

use crate::types::{EXTERNREF, FUNCREF, VARIABLE_SPACE};

/// Whether a statement only says what a symbol is, and so may stand in a function too.
pub(crate) fn is_declaration(statement: &Statement) -> bool {
    matches!(statement.name, ".globaltype" | ".tabletype" | ".functype")
}

/// Obeys the module's assembly, and declares what inline assembly names.
pub(crate) fn declare(module: &mut Module, is_foreign: bool) -> Result<(), Error> {
    let cx = &mut module.cx;
    let text = module.assembly.iter().map(|&line| cx.text(line)).collect::<Vec<_>>().join("\n");
    let own = statements(&text);
    let refusal = |statement: &Statement| {
        let words = [&[statement.name], &statement.operands[..]].concat().join(" ");
        Error::new(format!(
            "`{words}` in `module asm` cannot be compiled; it may only declare and define globals and tables"
        ))
    };
    if is_foreign {
        return own.first().map_or(Ok(()), |statement| Err(refusal(statement)));
    }
    // A type may follow what else is said of its symbol, and a label makes it local unless something says otherwise.
    let (types, rest): (Vec<&Statement>, Vec<_>) = own.iter().partition(|statement| is_declaration(statement));
    let (labels, rest): (Vec<&Statement>, Vec<_>) = rest.into_iter().partition(|it| it.name.ends_with(':'));
    let mut defined = FxHashSet::default();
    for statement in types.into_iter().chain(labels).chain(rest) {
        obey(cx, statement, &mut defined).ok_or_else(|| refusal(statement))?;
    }
    // What is wrong in a template is reported with its place, if its function is compiled.
    let templates = templates(cx);
    let inline: Vec<Statement> = templates.iter().flat_map(|template| statements(template)).collect();
    for statement in inline.iter().filter(|statement| is_declaration(statement)) {
        obey(cx, statement, &mut defined);
    }
    for statement in inline.iter() {
        if let Some((name, rest)) = statement.operands.first().and_then(|operand| split_symbol(operand))
            && (statement.name == "i32.const" || rest == "@GOT")
        {
            _ = cx.add_global(GlobalData::new(
                cx.symbol(name),
                Type::I8,
                GlobalKind::Variable(VariableInfo::default()),
            ));
        }
    }
    Ok(())
}

fn value_type(cx: &Context, name: &str) -> Option<Type> {
    Some(match name {
        "i32" => Type::I32,
        "i64" => Type::I64,
        "f32" => Type::FLOAT,
        "f64" => Type::DOUBLE,
        "v128" => cx.vector_type(Type::I64, 2),
        "externref" => EXTERNREF,
        "funcref" => FUNCREF,
        _ => return None,
    })
}

/// `None` if llathe does not understand the statement.
fn obey(cx: &mut Context, statement: &Statement, defined: &mut FxHashSet<Global>) -> Option<()> {
    match (statement.name, &statement.operands[..]) {
        // Nothing that can be compiled calls a function, or depends on its section.
        (".functype", [_, ..]) | (".text", []) => {}
        (".globaltype", &[name, ty, ref rest @ ..]) if matches!(rest, [] | ["immutable"]) => {
            add_variable(cx, name, value_type(cx, ty)?, !rest.is_empty())?;
        }
        (".tabletype", &[name, ty, ref size @ ..]) if size.len() <= 1 => {
            let size = size.first().map_or(Some(0), |size| size.parse().ok())?;
            add_variable(cx, name, cx.array_type(value_type(cx, ty)?, size), false)?;
        }
        (directive @ (".import_module" | ".import_name"), &[name, value]) => {
            let id = find_variable(cx, name)?;
            let key = cx.symbol(directive.replace(".import_", "wasm-import-"));
            let attr = Attr::String(key, cx.symbol(value.trim_matches('"')));
            let attrs = cx.with_attr(cx.global(id).as_variable()?.attrs, attr);
            variable_mut(cx, id)?.attrs = attrs;
        }
        (directive, &[name]) => {
            let id = find_variable(cx, name)?;
            let global = cx.global_mut(id);
            match directive {
                ".globl" | ".global" => global.linkage = Linkage::External,
                ".weak" if defined.contains(&id) => global.linkage = Linkage::Weak,
                ".hidden" => global.visibility = Visibility::Hidden,
                _ => return None,
            }
        }
        (label, []) => {
            let id = find_variable(cx, label.strip_suffix(':')?).filter(|&id| cx.global(id).is_declaration())?;
            let zero = cx.zero(cx.global(id).value_type);
            variable_mut(cx, id)?.initializer = Some(zero);
            cx.global_mut(id).linkage = Linkage::Internal;
            defined.insert(id);
        }
        _ => return None,
    }
    Some(())
}

fn find_variable(cx: &Context, name: &str) -> Option<Global> {
    cx.find_global(name).filter(|&id| cx.global(id).address_space == VARIABLE_SPACE)
}

fn variable_mut(cx: &mut Context, id: Global) -> Option<&mut VariableInfo> {
    if let GlobalKind::Variable(info) = &mut cx.global_mut(id).kind { Some(info) } else { None }
}

fn add_variable(cx: &mut Context, name: &str, ty: Type, is_constant: bool) -> Option<()> {
    let mut info = VariableInfo::default();
    info.is_constant = is_constant;
    let mut data = GlobalData::new(cx.symbol(name), ty, GlobalKind::Variable(info));
    data.address_space = VARIABLE_SPACE;
    cx.add_global(data).ok().or_else(|| find_variable(cx, name)).map(drop)
}
