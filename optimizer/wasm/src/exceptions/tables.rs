//! Tells the C++ library's personality routine what each pad catches, and asks it which clause matches.
//!
//! The conventions are those of "Exception Handling Scheme" in the tool conventions: the pad puts its number and its
//! function's table in `__wasm_lpad_context`, calls `_Unwind_CallPersonality`, and reads the selector from there.
//! The table is the language-specific data area of the Itanium C++ ABI, with pad numbers for call sites.

use llathe_ir::{
    Align, Context, DeclaredIntrinsic, Editor, Function, FunctionInfo, Global, GlobalData, GlobalKind, Inst, Linkage,
    Module, Op, Symbol, TlsModel, Type, Value, VariableInfo,
};
use rustc_hash::FxHashMap;

use super::landing_pads::{self, Selectors, stops_all};
use super::{calls_intrinsic, word};
use crate::code::{signed_leb, unsigned_leb};
use crate::runtime::Libcall;
use crate::{Error, Output};

const OMITTED: u8 = 0xff;
const ABSOLUTE_POINTERS: u8 = 0;
const UNSIGNED_LEBS: u8 = 1;

#[derive(Default)]
struct Table {
    /// A type's selector is its position here, counted from 1.
    types: Vec<Value>,
    selectors: FxHashMap<Value, u32>,
    sites: Vec<u8>,
    site_count: u32,
    actions: Vec<u8>,
}

impl Table {
    fn selector(&mut self, ty: Value) -> u32 {
        *self.selectors.entry(ty).or_insert_with(|| {
            self.types.push(ty);
            self.types.len() as u32
        })
    }

    /// Adds a pad that tries these types in order, and gives its number.
    fn add_site(&mut self, types: &[Value]) -> u32 {
        unsigned_leb(&mut self.sites, self.site_count);
        unsigned_leb(&mut self.sites, self.actions.len() as u32 + 1);
        for (index, &ty) in types.iter().enumerate() {
            let selector = self.selector(ty);
            signed_leb(&mut self.actions, selector.into());
            // The distance to the next action, which follows this byte.
            self.actions.push(u8::from(index + 1 < types.len()));
        }
        self.site_count += 1;
        self.site_count - 1
    }

    fn contents(&self, cx: &Context) -> Value {
        let mut rest = vec![UNSIGNED_LEBS];
        unsigned_leb(&mut rest, self.sites.len() as u32);
        rest.extend(self.sites.iter().chain(&self.actions));
        // The types are found backward from their end, whose distance comes first.
        let mut bytes = vec![OMITTED, ABSOLUTE_POINTERS];
        unsigned_leb(&mut bytes, (rest.len() + 4 * self.types.len()) as u32);
        bytes.extend(rest);
        let fields: Vec<Value> = [cx.byte_array(&bytes)].into_iter().chain(self.types.iter().rev().copied()).collect();
        let types: Vec<Type> = fields.iter().map(|&field| cx.const_type(field)).collect();
        cx.aggregate(cx.struct_type(&types, true), &fields)
    }
}

/// Gives a function with funclets its table, and replaces its selectors and type ids.
pub(super) fn add_for_funclets(module: &mut Module, id: Global, is_foreign: bool) -> Result<(), Error> {
    let (mut table, mut sites, mut catch_alls) = (Table::default(), Vec::new(), Vec::new());
    let Some(mut ed) = module.edit(id) else { return Ok(()) };
    replace_type_ids(&mut ed, &mut table)?;
    for pad in ed.insts().filter(|&inst| ed.op(inst) == Op::CatchPad) {
        let types = &ed.operands(pad)[1..];
        let is_catch_all = types.first().is_none_or(|&first| first == Value::NULL);
        check_types(ed.view(), pad, types, is_foreign && !is_catch_all)?;
        if is_catch_all {
            // `catch (...)` needs no search.
            catch_alls.push((pad, word(ed.cx, table.selector(Value::NULL))));
        } else {
            sites.push((pad, table.add_site(types)));
        }
    }
    catch_alls.into_iter().for_each(|(pad, selector)| replace_selectors(&mut ed, pad, selector));
    if sites.is_empty() {
        return Ok(());
    }
    let personality = Personality::new(&mut module.cx, &table);
    let Some(mut ed) = module.edit(id) else { return Ok(()) };
    for (pad, site) in sites {
        let (getter, next) =
            (ed.cx.external("llvm.wasm.get.exception"), ed.next_inst(pad).expect("it is no terminator"));
        let exception = ed.before(next).call(getter, Type::PTR, &[pad.into()]);
        let selector = personality.call(&mut ed, next, site, exception);
        replace_selectors(&mut ed, pad, selector);
    }
    Ok(())
}

/// Gives a function with these landing pads its table, and lowers them.
pub(super) fn lower_landing_pads(
    module: &mut Module,
    id: Global,
    pads: &[Inst],
    output: Output,
    is_foreign: bool,
) -> Result<(), Error> {
    let (mut table, mut sites, mut fallbacks) = (Table::default(), FxHashMap::default(), FxHashMap::default());
    // In a whole program that throws nothing itself, no exception has a type.
    let is_finished = output == Output::Module;
    let meets_types = !is_finished || landing_pads::may_throw(&module.cx);
    let Some(mut ed) = module.edit(id) else { return Ok(()) };
    replace_type_ids(&mut ed, &mut table)?;
    let cx = ed.cx;
    for &pad in pads {
        let clauses = ed.operands(pad);
        if cx.as_struct(ed.result_type(pad)).is_none_or(|data| data.fields() != [Type::PTR, Type::I32]) {
            return Err(refusal(ed.view(), pad, "a `landingpad` has to give `{ ptr, i32 }`"));
        }
        let (types, last) = clauses.split_at(clauses.iter().take_while(|&&it| !stops_all(cx, it)).count());
        if meets_types && !types.is_empty() {
            check_types(ed.view(), pad, types, is_foreign)?;
            sites.insert(pad, table.add_site(types));
        }
        // A filter that fails gives a negative selector.
        let fallback = last.first().map_or(0, |&it| if it == Value::NULL { table.selector(it) } else { u32::MAX });
        fallbacks.insert(pad, word(cx, fallback));
    }
    let context = module.cx.find_global(Libcall::LandingPadContext.name());
    let has_library = context.is_some_and(|id| !module.cx.global(id).is_declaration());
    if let Some(&pad) = pads.iter().find(|pad| sites.contains_key(pad)).filter(|_| is_finished && !has_library) {
        let f = module.function(id).expect("it has a body");
        let why = "catching by type needs a C++ library with exceptions; add its IR, or make an object, or pass \
                   `-mattr=-exception-handling` if nothing throws";
        return Err(Error::new(why).at(f.pos(pad)).in_function(f.cx.global_name(id)));
    }
    let personality = (!sites.is_empty()).then(|| Personality::new(&mut module.cx, &table));
    let stand_in = landing_pads::add_stand_in(&mut module.cx);
    let selectors = Selectors {
        otherwise: &|pad| fallbacks[&pad],
        search: &|ed, next, pad, exception| Some(personality.as_ref()?.call(ed, next, *sites.get(&pad)?, exception)),
    };
    landing_pads::lower(module, id, pads, stand_in, &selectors);
    Ok(())
}

fn replace_type_ids(ed: &mut Editor<'_>, table: &mut Table) -> Result<(), Error> {
    for inst in ed.insts().filter(|&inst| gives_number(ed, inst, DeclaredIntrinsic::EhTypeIdFor)).collect::<Vec<_>>() {
        let types = ed.call(inst).map_or(&[][..], |call| call.args);
        check_types(ed.view(), inst, types, false)?;
        let selector = table.selector(types.first().copied().unwrap_or(Value::NULL));
        ed.replace(inst, word(ed.cx, selector));
    }
    Ok(())
}

fn check_types(f: Function<'_>, inst: Inst, types: &[Value], has_foreign_layout: bool) -> Result<(), Error> {
    if !types.iter().all(|&ty| ty.is_const() && f.cx.const_type(ty) == Type::PTR) {
        Err(refusal(f, inst, "a clause has to name one type to catch, with a constant pointer"))
    } else if has_foreign_layout {
        Err(refusal(f, inst, "a C++ library for wasm32 cannot read the types that retargeted IR catches"))
    } else {
        Ok(())
    }
}

fn refusal(f: Function<'_>, inst: Inst, why: &str) -> Error {
    let remedy = "compile for wasm32 with `-fwasm-exceptions`, or pass `-mattr=-exception-handling` if nothing throws";
    Error::new(format!("{why}; {remedy}")).at(f.pos(inst)).in_function(f.cx.global_name(f.id))
}

fn replace_selectors(ed: &mut Editor<'_>, pad: Inst, selector: Value) {
    for user in ed.users(pad).collect::<Vec<_>>() {
        if ed.is_placed(user) && gives_number(ed, user, DeclaredIntrinsic::WasmGetEhSelector) {
            ed.replace(user, selector);
        }
    }
}

fn gives_number(ed: &Editor<'_>, inst: Inst, intrinsic: DeclaredIntrinsic) -> bool {
    matches!(ed.op(inst), Op::Call(_))
        && ed.result_type(inst) == Type::I32
        && calls_intrinsic(ed.view(), inst, intrinsic)
}

fn add_table(cx: &mut Context, table: &Table) -> Global {
    let (contents, mut variable) = (table.contents(cx), VariableInfo::default());
    (variable.initializer, variable.is_constant) = (Some(contents), true);
    let mut data = GlobalData::new(Symbol::EMPTY, cx.const_type(contents), GlobalKind::Variable(variable));
    (data.linkage, data.align) = (Linkage::Private, Some(Align::covering(4)));
    cx.add_global(data).unwrap_or_else(|id| id)
}

/// The variable through which a pad and the personality routine speak.
fn context(cx: &mut Context) -> Global {
    let kind = GlobalKind::Variable(VariableInfo::default());
    let mut data = GlobalData::new(cx.symbol(Libcall::LandingPadContext.name()), cx.array_type(Type::I32, 3), kind);
    data.thread_local = Some(TlsModel::GeneralDynamic);
    cx.add_global(data).unwrap_or_else(|existing| existing)
}

/// What a function needs to call the personality routine.
struct Personality {
    table: Global,
    context: Global,
}

impl Personality {
    fn new(cx: &mut Context, table: &Table) -> Self {
        let ty = cx.function_type(Type::I32, &[Type::PTR], false);
        // Declared, so that it can be made weak.
        _ = cx.add_global(GlobalData::new(
            cx.symbol(Libcall::CallPersonality.name()),
            ty,
            GlobalKind::Function(FunctionInfo::default()),
        ));
        Self { table: add_table(cx, table), context: context(cx) }
    }

    /// Emits the search for `exception` before `next`, and gives the selector.
    fn call(&self, ed: &mut Editor<'_>, next: Inst, site: u32, exception: Value) -> Value {
        let (cx, align, mut build) = (ed.cx, Align::covering(4), ed.before(next));
        let [at_site, at_table, at_selector] = [0, 4, 8].map(|offset| build.field_address(self.context.into(), offset));
        build.store(word(cx, site), at_site, align);
        build.store(self.table.into(), at_table, align);
        build.call(cx.external(Libcall::CallPersonality.name()), Type::I32, &[exception]);
        build.load(Type::I32, at_selector, align)
    }
}
