//! Turns each global into a symbol, with its linkage, section and contents.

use llathe_ir::{Const, Context, Global, GlobalData, GlobalKind, Linkage, MdOperand, Module, Visibility};
use rustc_hash::FxHashMap;

use super::data::{self, Linear};
use super::{Declarations, Storage, Target};
use crate::Error;
use crate::output::{Binding, Content, Function, Lowered, Segment, Symbol};

/// What starts the section of a variable that becomes a custom section, and so has no address.
pub(super) const CUSTOM_SECTION: &str = ".custom_section.";

/// Whether this module supplies the global's contents.
pub(super) fn is_emitted(global: &GlobalData) -> bool {
    !global.is_declaration() && global.linkage != Linkage::AvailableExternally
}

/// Everything but the bodies of functions.
pub(super) fn declare(module: &Module, declarations: &Declarations) -> Result<Lowered, Error> {
    let cx = &module.cx;
    let mut lowered =
        Lowered { features: declarations.features, custom_sections: custom_sections(module), ..Lowered::default() };
    lowered.symbols.resize_with(cx.global_id_bound(), || Symbol::new(String::new(), Binding::Local, Content::Absent));
    let mut comdats = FxHashMap::default();
    for (id, global) in cx.globals() {
        let name = symbol_name(cx, id);
        let content = content(cx, id, &name, declarations).map_err(|error| error.at(global.pos))?;
        if let Some(section) = global.section.map(|section| cx.text(section))
            && let Some(section) = section.strip_prefix(CUSTOM_SECTION)
            && global.as_variable().is_some_and(|_| is_emitted(global))
        {
            let segment = segment(cx, id, &name, declarations).map_err(|error| error.at(global.pos))?;
            let refusal = || Error::new(format!("@{name} is in a custom section, which cannot hold an address"));
            let bytes = segment.plain_bytes().ok_or_else(|| refusal().at(global.pos))?;
            append_to_section(&mut lowered.custom_sections, section, &bytes);
            continue;
        }
        let binding = match global.linkage {
            Linkage::Private | Linkage::Internal => Binding::Local,
            Linkage::External | Linkage::AvailableExternally | Linkage::Appending => Binding::Global,
            _ => Binding::Weak,
        };
        let comdat = global.comdat.filter(|_| is_emitted(global)).map(|comdat| {
            *comdats.entry(comdat).or_insert_with(|| {
                lowered.comdats.push(cx.text(comdat).into());
                lowered.comdats.len() as u32 - 1
            })
        });
        let hidden = global.visibility == Visibility::Hidden;
        let is_dso_local = global.dso_local || global.visibility != Visibility::Default;
        let public = !global.linkage.is_discardable();
        let per_thread = declarations.is_per_thread(cx, id);
        // Each thread has globals and tables of its own anyway.
        lowered.assumes_one_thread |= global.thread_local.is_some() && !per_thread && !Storage::includes(global);
        lowered.symbols[id.as_u32() as usize] =
            Symbol { hidden, is_dso_local, public, per_thread, comdat, ..Symbol::new(name, binding, content) };
    }
    for entry in list_entries(cx, "llvm.used") {
        if let Some((id, _)) = Linear::global_and_offset(cx, entry) {
            lowered.symbols[id.as_u32() as usize].retained = true;
        }
    }
    Ok(lowered)
}

/// The elements of an array such as `@llvm.used`.
pub(super) fn list_entries<'a>(cx: &'a Context, name: &str) -> impl Iterator<Item = llathe_ir::Value> + use<'a> {
    let list = cx.find_global(name).and_then(|id| cx.global(id).as_variable()?.initializer);
    list.into_iter().flat_map(|list| cx.const_operands(list)).copied()
}

fn symbol_name(cx: &Context, id: Global) -> String {
    let global = cx.global(id);
    let bytes = cx.bytes(global.name());
    let prefix = if global.linkage == Linkage::Private { ".L" } else { "" };
    // A leading 1 asks for the name exactly as it is.
    let (prefix, bytes) = bytes.strip_prefix(&[1]).map_or((prefix, bytes), |exact| ("", exact));
    match std::str::from_utf8(bytes) {
        Ok("") => format!("{prefix}__unnamed_{}", id.as_u32()),
        Ok(name) => [prefix, name].concat(),
        // Names in WebAssembly are UTF-8. Escaping keeps different ones apart.
        Err(_) => format!("{prefix}{}", bytes.escape_ascii()),
    }
}

fn content(cx: &Context, id: Global, name: &str, declarations: &Declarations) -> Result<Content, Error> {
    let global = cx.global(id);
    Ok(match (&global.kind, declarations.target(id)) {
        (GlobalKind::Function(_), Target::Unusable(why)) if is_emitted(global) => {
            return Err(Error::new(why).in_function(cx.global_name(id)));
        }
        (_, Target::Unusable(_)) => Content::Absent,
        (_, Target::Storage(storage)) => storage.content(cx, id, is_emitted(global))?,
        (GlobalKind::Alias(_), _) => {
            let (target, offset) = declarations.resolve(id);
            Content::Alias { target: target.as_u32(), offset }
        }
        (_, Target::Function(signature)) => {
            let attrs = cx.function_attrs(cx.global_attrs(id));
            let attr = |key| cx.string_attr(attrs, cx.symbol(key)).map(|value| cx.text(value).into_owned());
            Content::Function(Box::new(Function {
                signature: (**signature).clone(),
                body: None,
                import_module: attr("wasm-import-module"),
                import_name: attr("wasm-import-name"),
                export_name: attr("wasm-export-name").filter(|_| is_emitted(global)),
            }))
        }
        (_, Target::Data) if is_emitted(global) => {
            let named = |mut error: Error| {
                error.message = format!("in the initializer of @{}: {}", cx.global_name(id), error.message);
                error
            };
            Content::Data(Some(segment(cx, id, name, declarations).map_err(named)?))
        }
        (_, Target::Data) => Content::Data(None),
    })
}

fn segment(cx: &Context, id: Global, name: &str, declarations: &Declarations) -> Result<Segment, Error> {
    let global = cx.global(id);
    let variable = global.as_variable().expect("data is a variable");
    let initializer = variable.initializer.expect("the variable is defined");
    let size = cx.alloc_size(global.value_type).and_then(|size| u32::try_from(size).ok());
    let size = size.ok_or_else(|| Error::new("it does not fit in the memory of wasm32"))?;
    let (runs, fixups) = data::serialize(cx, initializer, id, declarations)?;
    let align = global.align.unwrap_or_else(|| cx.preferred_align(global.value_type));
    let is_per_thread = declarations.is_per_thread(cx, id);
    let is_empty_string = variable.is_constant && size <= 1;
    let kind = match variable.is_constant {
        _ if is_per_thread => ".tdata",
        // Memory has no protection, and a linker writes out none of these zeros.
        _ if runs.0.is_empty() && !is_empty_string => ".bss",
        true => ".rodata",
        false => ".data",
    };
    let is_text = matches!(cx.constant(initializer), Some(Const::Bytes([text @ .., 0])) if !text.contains(&0));
    let may_merge =
        variable.is_constant && global.unnamed_addr == Some(llathe_ir::UnnamedAddr::Global) && global.section.is_none();
    Ok(Segment {
        section: global
            .section
            .filter(|_| !is_per_thread)
            .map_or_else(|| [kind, ".", name].concat(), |section| cx.text(section).into()),
        align_log2: align.log2() as u8,
        // Distinct variables have distinct addresses, but those of a named section lie end to end.
        size: size.max(global.section.is_none().into()),
        is_string: is_text && may_merge && !is_per_thread && align.bytes() == 1,
        runs,
        fixups,
    })
}

/// The sections that `!wasm.custom_sections` lists. Those of one name are joined.
fn custom_sections(module: &Module) -> Vec<(String, Vec<u8>)> {
    let cx = &module.cx;
    let mut sections: Vec<(String, Vec<u8>)> = Vec::new();
    for node in module.named_nodes("wasm.custom_sections") {
        let &[MdOperand::String(name), MdOperand::String(contents)] = cx.md_tuple(node) else { continue };
        append_to_section(&mut sections, &cx.text(name), cx.bytes(contents));
    }
    sections
}

fn append_to_section(sections: &mut Vec<(String, Vec<u8>)>, name: &str, contents: &[u8]) {
    match sections.iter_mut().find(|(known, _)| known == name) {
        Some((_, bytes)) => bytes.extend_from_slice(contents),
        None => sections.push((name.into(), contents.into())),
    }
}
