//! Tells the C++ library's personality routine what each `catchpad` catches, and asks it which clause matches.
//!
//! The conventions are those of "Exception Handling Scheme" in the tool conventions: the pad puts its number and its
//! function's table in `__wasm_lpad_context`, calls `_Unwind_CallPersonality`, and reads the selector from there.
//! The table is the language-specific data area of the Itanium C++ ABI, with pad numbers for call sites.

use llathe_ir::{
    Align, Context, Editor, Global, GlobalData, GlobalKind, Inst, Linkage, Module, Op, Symbol, TlsModel, Type, Value,
    VariableInfo,
};
use rustc_hash::FxHashMap;

use super::{calls_intrinsic, word};
use crate::Error;
use crate::code::{signed_leb, unsigned_leb};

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

/// Gives a function its table, and replaces its selectors and type ids.
pub(super) fn add(module: &mut Module, id: Global) -> Result<(), Error> {
    let (mut table, mut sites, mut catch_alls) = (Table::default(), Vec::new(), Vec::new());
    let Some(mut ed) = module.edit(id) else { return Ok(()) };
    let (cx, insts) = (ed.cx, ed.insts().collect::<Vec<_>>());
    for inst in insts {
        let is_pad = ed.op(inst) == Op::CatchPad;
        if !is_pad && !gives_number(&ed, inst, "llvm.eh.typeid.for") {
            continue;
        }
        let types = ed.call(inst).map_or_else(|| &ed.operands(inst)[1..], |call| call.args);
        if !types.iter().all(|&ty| ty.is_const() && cx.const_type(ty) == Type::PTR) {
            let error = Error::new("a type to catch must be a constant pointer, as with `-fwasm-exceptions`");
            return Err(error.at(ed.pos(inst)).in_function(cx.global_name(id)));
        }
        let first = types.first().copied().unwrap_or(Value::NULL);
        if !is_pad {
            ed.replace(inst, word(cx, table.selector(first)));
        } else if first == Value::NULL {
            // `catch (...)` needs no search.
            let selector = word(cx, table.selector(first));
            catch_alls.push((inst, selector));
        } else {
            sites.push((inst, table.add_site(types)));
        }
    }
    catch_alls.into_iter().for_each(|(pad, selector)| replace_selectors(&mut ed, pad, selector));
    if sites.is_empty() {
        return Ok(());
    }
    let (table, context) = (add_table(&mut module.cx, &table), context(&mut module.cx));
    let Some(mut ed) = module.edit(id) else { return Ok(()) };
    for (pad, site) in sites {
        let selector = call_personality(&mut ed, pad, site, table, context);
        replace_selectors(&mut ed, pad, selector);
    }
    Ok(())
}

fn replace_selectors(ed: &mut Editor<'_>, pad: Inst, selector: Value) {
    for user in ed.users(pad).collect::<Vec<_>>() {
        if ed.is_placed(user) && gives_number(ed, user, "llvm.wasm.get.ehselector") {
            ed.replace(user, selector);
        }
    }
}

fn gives_number(ed: &Editor<'_>, inst: Inst, intrinsic: &str) -> bool {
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
    let mut data = GlobalData::new(cx.symbol("__wasm_lpad_context"), cx.array_type(Type::I32, 3), kind);
    data.thread_local = Some(TlsModel::GeneralDynamic);
    cx.add_global(data).unwrap_or_else(|existing| existing)
}

fn call_personality(ed: &mut Editor<'_>, pad: Inst, site: u32, table: Global, context: Global) -> Value {
    let (cx, align) = (ed.cx, Align::covering(4));
    let mut build = ed.before(ed.next_inst(pad).expect("a pad is no terminator"));
    let [at_site, at_table, at_selector] = [0, 4, 8].map(|offset| build.field_address(context.into(), offset));
    build.store(word(cx, site), at_site, align);
    build.store(table.into(), at_table, align);
    let exception = build.call(cx.external("llvm.wasm.get.exception"), Type::PTR, &[pad.into()]);
    build.call(cx.external("_Unwind_CallPersonality"), Type::I32, &[exception]);
    build.load(Type::I32, at_selector, align)
}
