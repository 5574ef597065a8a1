//! Edits of a module and of a body. One that fails changes nothing; one that succeeds may leave the IR unfinished.

use llathe_driver::{Error, ErrorKind};
use llathe_ir::text::{self, ParseError, old_memory_effects};
use llathe_ir::visit::replace_calls;
use llathe_ir::{
    Attr, AttrKind, AttrSet, AttrValue, Body, Context, DllStorage, Editor, FunctionInfo, GlobalData, GlobalKind, Inst,
    Linkage, Module, Op, Type, Value, VariableInfo, Visibility,
};
use serde::Deserialize;

use super::handles::{Handle, block, global, instruction, require};
use super::{Workspace, target};
use crate::{Reply, to_json};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub(super) enum ModuleEdit {
    /// A name and a function type.
    AddFunction(String, String),
    /// A name, an initializer, and whether it is constant.
    AddVariable(String, Handle, bool),
    Define(Handle),
    Rename(Handle, String),
    SetLinkage(Handle, String),
    SetVisibility(Handle, String),
    /// `dllimport`, `dllexport` or `default`.
    SetStorage(Handle, String),
    /// A function, and a keyword.
    AddAttribute(Handle, String),
    SetTriple(String),
    SetDataLayout(String),
    ReplaceCalls(Handle, Handle),
}

/// What to do with a function, block, parameter or instruction: a verb, with text and values to go with it.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) struct BodyEdit(Verb, Vec<String>, Vec<Handle>);

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum Verb {
    Rename,
    AddBlock,
    Insert,
    SetOperand(usize),
    AddIncoming,
    ReplaceAllUses,
    Move,
    Split,
    Erase,
}

/// The failure for a piece of IR that was handed in as text.
pub(super) fn misread(source: &str, error: &ParseError) -> Error {
    let mut failure = Error::new(ErrorKind::Input, format!("cannot read `{source}`: {error}"));
    failure.column = error.pos.offset().and_then(|offset| source.get(..offset)).map(|it| it.chars().count() + 1);
    failure
}

impl Workspace<'_, '_> {
    /// Replies with the handles of what was made or changed.
    pub(super) fn edit_module(&mut self, edit: ModuleEdit) -> Reply {
        let id = |handle| global(self.value(handle)?);
        let handles = match edit {
            ModuleEdit::AddFunction(name, ty) => {
                let module = self.subject.module()?;
                let ty = text::parse_type(&module.cx, &ty).map_err(|error| misread(&ty, &error))?;
                require(ty.is_function(), "expected a function type, such as `i32 (ptr, i32)`")?;
                let space = module.cx.data_layout().program_space;
                vec![add_global(module, &name, ty, GlobalKind::Function(FunctionInfo::default()), space)?]
            }
            ModuleEdit::AddVariable(name, initializer, is_constant) => {
                let (value, mut info) = (self.value(initializer)?, VariableInfo::default());
                require(value.is_const(), "an initializer must be a constant")?;
                (info.initializer, info.is_constant) = (Some(value), is_constant);
                let module = self.subject.module()?;
                vec![add_global(module, &name, module.cx.const_type(value), GlobalKind::Variable(info), 0)?]
            }
            ModuleEdit::Define(function) => {
                let (id, module) = (id(function)?, self.subject.module()?);
                let data = module.cx.global(id);
                require(data.as_function().is_some() && data.is_declaration(), "expected a declared function")?;
                let mut body = Box::new(Body::new(&module.cx.signature(data.value_type).params));
                let entry = Editor::new(&module.cx, id, &mut *body).add_block();
                module.set_body(id, body);
                Handle::of_local(id, entry.into()).into_iter().collect()
            }
            ModuleEdit::Rename(handle, name) => {
                let (id, cx) = (id(handle)?, &mut self.subject.module()?.cx);
                check_global_name(&cx.global_name(id))?;
                check_global_name(&name)?;
                cx.rename_global(id, cx.symbol(&name)).map_err(|_| name_taken(&name))?;
                Vec::new()
            }
            ModuleEdit::SetLinkage(handle, keyword) => {
                let (id, linkage) = (id(handle)?, Linkage::from_keyword(keyword.as_bytes()));
                let linkage = linkage.ok_or_else(|| not_a(&keyword, "linkage"))?;
                self.subject.module()?.cx.global_mut(id).set_linkage(linkage);
                Vec::new()
            }
            ModuleEdit::SetVisibility(handle, keyword) => {
                let (id, visibility) = (id(handle)?, Visibility::from_keyword(keyword.as_bytes()));
                let visibility = visibility.ok_or_else(|| not_a(&keyword, "visibility"))?;
                self.subject.module()?.cx.global_mut(id).visibility = visibility;
                Vec::new()
            }
            ModuleEdit::SetStorage(handle, keyword) => {
                let (id, storage) = (id(handle)?, DllStorage::from_keyword(keyword.as_bytes()));
                require(storage.is_some() || keyword == "default", "expected a DLL storage class")?;
                self.subject.module()?.cx.global_mut(id).dll_storage = storage;
                Vec::new()
            }
            ModuleEdit::AddAttribute(handle, keyword) => {
                let (id, cx) = (id(handle)?, &mut self.subject.module()?.cx);
                // The others need an argument.
                let kind = AttrKind::from_keyword(keyword.as_bytes());
                let kind = kind.filter(|&kind| kind <= AttrKind::ZeroExt || kind == AttrKind::UwTable);
                let kind = kind.ok_or_else(|| not_a(&keyword, "keyword that is an attribute by itself"))?;
                require(cx.global(id).as_function().is_some(), "expected a function")?;
                cx.map_function_attrs(id, |cx, set| with_function_attr(cx, set, kind));
                Vec::new()
            }
            ModuleEdit::SetTriple(triple) => {
                target::set_triple(self.subject.module()?, &triple);
                Vec::new()
            }
            ModuleEdit::SetDataLayout(text) => {
                target::set_data_layout(self.subject.module()?, &text)?;
                Vec::new()
            }
            ModuleEdit::ReplaceCalls(from, to) => {
                let (from, to) = (id(from)?, id(to)?);
                let sites = replace_calls(self.subject.module()?, from, to);
                let sites = sites.map_err(|error| Error::new(ErrorKind::Usage, error))?;
                sites.into_iter().filter_map(|site| Handle::of_local(site.caller, site.inst.into())).collect()
            }
        };
        *self.is_edited = true;
        Ok(to_json(&handles))
    }

    /// Replies with the handle of what was made, if anything.
    pub(super) fn edit_body(&mut self, target: Handle, BodyEdit(verb, words, handles): BodyEdit) -> Reply {
        let (owner, target) = (target.owner(), self.value(target)?);
        let values = handles.into_iter().map(|handle| self.operand(handle, owner)).collect::<Result<Vec<_>, _>>()?;
        let made = self.subject.edit(owner, |ed| apply(ed, target, verb, &words, &values))?;
        *self.is_edited = true;
        Ok(to_json(&made.and_then(|value| Handle::of_local(owner, value))))
    }
}

fn add_global(module: &mut Module, name: &str, ty: Type, kind: GlobalKind, space: u32) -> Result<Handle, Error> {
    check_global_name(name)?;
    let mut data = GlobalData::new(module.cx.symbol(name), ty, kind);
    data.address_space = space;
    let id = module.cx.add_global(data).map_err(|_| name_taken(name))?;
    Ok(Handle::of_global(&module.cx, id))
}

fn check_name(name: &str) -> Result<(), Error> {
    require(!name.contains('\0'), "a name cannot contain a zero byte")
}

fn check_global_name(name: &str) -> Result<(), Error> {
    require(!name.starts_with("llvm."), "names that start with `llvm.` are reserved")?;
    check_name(name)
}

fn not_a(word: &str, what: &str) -> Error {
    Error::usage(format!("`{word}` is not a {what}"))
}

/// On a function, the old keywords for memory stand for `memory(…)`, as they do in text.
fn with_function_attr(cx: &Context, set: AttrSet, kind: AttrKind) -> AttrSet {
    let Some(limit) = old_memory_effects(kind.keyword().as_bytes()) else { return cx.with_attr(set, kind) };
    cx.with_attr(set, Attr::Keyword(AttrKind::Memory, AttrValue::Memory(cx.memory_attr(set) & limit)))
}

fn name_taken(name: &str) -> Error {
    Error::usage(format!("the module already has `@{name}`"))
}

fn apply(
    ed: &mut Editor<'_>,
    target: Value,
    verb: Verb,
    words: &[String],
    values: &[Value],
) -> Result<Option<Value>, Error> {
    match (verb, words, values) {
        (Verb::Insert, ..) => return insert(ed, target, words, values).map(|inst| Some(inst.into())),
        (Verb::Rename, [name], []) => {
            check_name(name)?;
            require(name.is_empty() || ed.type_of(target) != Type::VOID, "this instruction has no result to name")?;
            ed.set_name(target, name.as_bytes());
        }
        (Verb::AddBlock, [name], []) => {
            check_name(name)?;
            let added = ed.add_block();
            ed.set_name(added, name.as_bytes());
            return Ok(Some(added.into()));
        }
        (Verb::SetOperand(index), [], &[value]) => {
            let inst = instruction(target)?;
            let old = *ed.operands(inst).get(index).ok_or_else(|| Error::usage("there is no such operand"))?;
            require_same_type(ed, old, value)?;
            ed.set_operand(inst, index, value);
        }
        (Verb::AddIncoming, [], &[value, origin]) => {
            let phi = instruction(target)?;
            require(ed.op(phi) == Op::Phi, "expected a phi")?;
            require_same_type(ed, target, value)?;
            ed.add_incoming(phi, value, block(origin)?);
        }
        (Verb::ReplaceAllUses, [], &[value]) if !target.is_const() => {
            require_same_type(ed, target, value)?;
            if value != target {
                ed.replace_all_uses(target, value);
            }
        }
        (Verb::Move, [], &[next]) => {
            let (inst, next) = (instruction(target)?, instruction(next)?);
            if inst != next {
                ed.move_before(next, inst);
            }
        }
        (Verb::Split, [], []) => {
            let first = instruction(target)?;
            require(ed.op(first) != Op::Phi, "a block cannot be split at a phi")?;
            return Ok(Some(ed.split_block(first).into()));
        }
        (Verb::Erase, [], []) => erase(ed, target)?,
        _ => return Err(Error::usage("these arguments do not suit the edit")),
    }
    Ok(None)
}

fn require_same_type(ed: &Editor<'_>, old: Value, new: Value) -> Result<(), Error> {
    let [old, new] = [old, new].map(|value| ed.type_of(value));
    if old == new {
        return Ok(());
    }
    let [old, new] = [old, new].map(|ty| text::type_to_string(ed.cx, ty));
    Err(Error::usage(format!("expected a value of type `{old}`, not `{new}`")))
}

/// Puts an instruction before the instruction `point`, or at the end of the block `point`. Its text is `words` with
/// `values` between them.
fn insert(ed: &mut Editor<'_>, point: Value, words: &[String], values: &[Value]) -> Result<Inst, Error> {
    let end = if point.as_inst().is_none() { Some(block(point)?) } else { None };
    let mut source = String::new();
    for (index, word) in words.iter().enumerate() {
        source += word;
        source.extend(values.get(index).map(|&value| literal(ed.cx, value).unwrap_or_else(|| format!("%.{index}"))));
    }
    let inst = text::parse_instruction(ed, &source, values).map_err(|error| misread(&source, &error))?;
    if let Some(next) = point.as_inst() {
        ed.set_loc(inst, ed.loc(next));
        ed.set_pos(inst, ed.pos(next));
        ed.insert_before(next, inst);
    }
    end.into_iter().for_each(|end| ed.append(end, inst));
    Ok(inst)
}

/// The text of a number or a vector of them, as the cases of a switch, a field's index and a mask must be written out.
fn literal(cx: &Context, value: Value) -> Option<String> {
    let is_number = value.is_const() && cx.scalar_type(cx.const_type(value)).is_int();
    is_number.then(|| text::constant_to_string(cx, value)).filter(|text| !text.contains('@'))
}

fn erase(ed: &mut Editor<'_>, target: Value) -> Result<(), Error> {
    if let Some(inst) = target.as_inst() {
        require(ed.users(inst).all(|user| user == inst), "the instruction is still used")?;
        ed.erase(inst);
        return Ok(());
    }
    let dead = block(target)?;
    require(dead != ed.entry() && !ed.is_address_taken(dead), "this block can be entered from outside")?;
    let goes_with_it = |user| {
        let place = ed.block_of(user);
        place == dead || ed.phis(place).any(|phi| phi == user) && ed.successors(dead).any(|next| next == place)
    };
    require(ed.users(dead).all(goes_with_it), "the block is still used")?;
    ed.delete_blocks(&[dead]);
    Ok(())
}
