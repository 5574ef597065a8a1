//! Lets direct calls within the module pass all 64 bits of a pointer.
//!
//! The body moves to a function that takes and gives twins. The old one, which exports and pointers still lead to,
//! keeps its 32-bit pointers and calls that.

use llathe_ir::{
    Attr, AttrKind, AttrList, AttrSet, CallInfo, Context, Global, GlobalKind, Linkage, Module, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::wide::{WideTypes, convert};
use super::{add_function, forward, rename};

/// Whether a parameter with these attributes is an address.
pub(super) fn is_address_attr(cx: &Context, attrs: AttrSet) -> bool {
    [AttrKind::ByVal, AttrKind::Sret, AttrKind::Dereferenceable].iter().any(|&kind| cx.has_attr(attrs, kind))
}

/// The function that has taken over a body.
pub(super) struct Widened {
    pub id: Global,
    /// The positions of the parameters that are twins.
    pub params: Vec<usize>,
    /// The twin of each of those.
    pub twins: FxHashMap<Value, Value>,
}

impl Widened {
    pub fn call_info(&self, cx: &Context, old: &CallInfo) -> CallInfo {
        let mut info = old.clone();
        (info.function_type, info.attrs) = (cx.global(self.id).value_type, self.attrs(cx, old.attrs));
        info
    }

    /// The list without what is said of pointers that are now numbers, and without a name to export.
    fn attrs(&self, cx: &Context, list: AttrList) -> AttrList {
        let is_export = |attr: &Attr| matches!(*attr, Attr::String(key, _) if cx.bytes(key) == b"wasm-export-name");
        let function = cx.attr_set(cx.attrs(cx.function_attrs(list)).iter().copied().filter(|attr| !is_export(attr)));
        let params = cx.all_param_attrs(list).iter().enumerate();
        let params = params.map(|(index, &set)| if self.params.contains(&index) { AttrSet::EMPTY } else { set });
        let is_small = cx.signature(cx.global(self.id).value_type).result.int_width().is_some_and(|width| width < 64);
        cx.attr_list(function, if is_small { cx.result_attrs(list) } else { AttrSet::EMPTY }, params)
    }
}

/// How the functions of a module are used.
#[derive(Default)]
pub(super) struct Uses {
    called: FxHashSet<Global>,
    /// Those on either side of a `musttail` call, whose types have to stay alike.
    pinned: FxHashSet<Global>,
    /// The constants that are used, other than as a callee.
    named: FxHashSet<Value>,
}

impl Uses {
    pub fn of(module: &Module) -> Self {
        let (cx, mut uses) = (&module.cx, Self::default());
        let mut work: Vec<Value> = cx.globals().flat_map(|(_, data)| data.operands()).collect();
        for f in module.definitions() {
            for inst in f.insts() {
                let callee = f.call(inst).and_then(|call| call.function());
                uses.called.extend(callee);
                if f.call(inst).is_some_and(|call| call.is_must_tail()) {
                    uses.pinned.extend(callee.into_iter().chain([f.id]));
                }
                work.extend(f.operands(inst)[usize::from(callee.is_some())..].iter().filter(|value| value.is_const()));
            }
        }
        while let Some(constant) = work.pop() {
            if uses.named.insert(constant) {
                work.extend(
                    cx.const_operands(constant).iter().copied().chain(cx.named_global(constant).map(Value::from)),
                );
            }
        }
        uses
    }

    pub fn is_called(&self, id: Global) -> bool {
        self.called.contains(&id)
    }

    /// Whether the address of a function is taken.
    pub fn is_named(&self, id: Global) -> bool {
        self.named.contains(&id.into())
    }

    /// Whether a function is of no use once its direct calls go elsewhere.
    pub fn is_only_called(&self, cx: &Context, id: Global) -> bool {
        let is_export = |attrs| cx.string_attr(cx.function_attrs(attrs), cx.symbol("wasm-export-name")).is_some();
        cx.global(id).linkage.is_local() && !self.named.contains(&id.into()) && !is_export(cx.global_attrs(id))
    }
}

/// Gives what has become of each function that was widened.
pub(super) fn widen(module: &mut Module, uses: &Uses, types: &mut WideTypes) -> FxHashMap<Global, Widened> {
    let may_change = |id| uses.called.contains(&id) && !uses.pinned.contains(&id);
    let chosen = module
        .definitions()
        .filter(|f| may_change(f.id) && f.labels().is_empty() && !f.global().linkage.is_interposable());
    let chosen: Vec<Global> = chosen.map(|f| f.id).collect();
    chosen.into_iter().filter_map(|old| Some((old, move_body(module, old, uses, types)?))).collect()
}

fn move_body(module: &mut Module, old: Global, uses: &Uses, types: &mut WideTypes) -> Option<Widened> {
    let cx = &mut module.cx;
    let (data, attrs) = (cx.global(old).clone(), cx.global_attrs(old));
    let signature = cx.signature(data.value_type).clone();
    let mut params = signature.params.to_vec();
    let mut changed = Vec::new();
    for (index, ty) in params.iter_mut().enumerate() {
        let is_address = is_address_attr(cx, cx.param_attrs(attrs, index));
        if let Some(wide) = types.of(cx, *ty).filter(|_| !is_address) {
            *ty = wide;
            changed.push(index);
        }
    }
    let result: Type = types.of(cx, signature.result).unwrap_or(signature.result);
    let ty =
        Some(cx.function_type(result, &params, false)).filter(|&ty| ty != data.value_type && !signature.variadic)?;

    // A trace of the stack should show the name that the source has.
    let name = cx.global_name(old).into_owned();
    let is_replaced = uses.is_only_called(cx, old);
    if is_replaced {
        rename(cx, old, "narrow");
    }
    let id = add_function(cx, &name, ty);
    let mut widened = Widened { id, params: changed, twins: FxHashMap::default() };
    let mut info = data.as_function()?.clone();
    info.attrs = widened.attrs(cx, attrs);
    let new = cx.global_mut(id);
    (new.kind, new.linkage) = (GlobalKind::Function(info), Linkage::Internal);
    (new.attachments, new.pos) = (data.attachments, data.pos);
    let body = module.take_body(old)?;
    module.set_body(id, body);
    forward(module, old);

    let mut ed = module.edit(id)?;
    let (mut kept, start): (Vec<Value>, _) = (ed.params().collect(), ed.first_non_phi(ed.entry()));
    for &index in &widened.params {
        let wide = ed.add_param(params[index]);
        let narrow = convert(&mut ed.before(start), wide, signature.params[index]);
        ed.replace_all_uses(std::mem::replace(&mut kept[index], wide), narrow);
        widened.twins.insert(narrow, Value::param(index as u32));
    }
    ed.select_params(&kept);
    Some(widened)
}
