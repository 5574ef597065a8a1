//! Makes the types, constants and attributes of one input anew in the linked module's context.

use rustc_hash::{FxHashMap, FxHashSet};

use super::resolve::Plan;
use crate::{
    Access, Attr, AttrList, AttrSet, AttrValue, CallInfo, CallInfoId, Const, ConstExpr, Context, Global, InlineAsm, Md,
    Op, StructBody, StructType, Symbol, TargetType, Type, TypeKind, Value, VectorType,
};

/// The named structs of the linked module. Inputs that spell one type alike share it, so that their calls and
/// definitions still agree; within one input, distinct types stay distinct.
#[derive(Default)]
pub(super) struct Structs {
    by_shape: FxHashMap<(Symbol, Option<StructBody>), Type>,
    names: FxHashSet<Symbol>,
}

/// What has been imported from one input so far.
#[derive(Default)]
pub(super) struct Imported {
    types: FxHashMap<Type, Type>,
    constants: FxHashMap<Value, Value>,
    attr_lists: FxHashMap<AttrList, AttrList>,
    calls: FxHashMap<CallInfoId, CallInfoId>,
    pub nodes: FxHashMap<Md, Md>,
    /// Whether some type has another layout in the linked module than it had in the input.
    pub layout_changed: bool,
}

pub(super) struct Importer<'a> {
    pub from: &'a Context,
    pub to: &'a Context,
    pub plan: &'a Plan,
    pub structs: &'a mut Structs,
    pub done: Imported,
}

impl Importer<'_> {
    pub(super) fn symbol(&self, symbol: Symbol) -> Symbol {
        if symbol == Symbol::EMPTY { symbol } else { self.to.symbol(self.from.bytes(symbol)) }
    }

    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Type {
        self.known_type(ty).unwrap_or_else(|| self.new_type(ty))
    }

    #[inline]
    fn known_type(&self, ty: Type) -> Option<Type> {
        let is_in_handle =
            ty.is_scalar() || matches!(ty, Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN | Type::X86_AMX);
        if is_in_handle { Some(ty) } else { self.done.types.get(&ty).copied() }
    }

    /// Imports the parts of a type before the type, with an explicit stack.
    fn new_type(&mut self, root: Type) -> Type {
        let mut stack = vec![root];
        while let Some(&ty) = stack.last() {
            let parts = type_parts(self.from, ty);
            match parts.iter().map(|&part| self.known_type(part)).collect::<Option<Vec<Type>>>() {
                _ if self.known_type(ty).is_some() => _ = stack.pop(),
                Some(parts) => {
                    let imported = self.build_type(ty, &parts);
                    let offsets =
                        |cx: &Context, ty| cx.struct_layout(ty).map(|layout| (layout.size, layout.offsets.clone()));
                    self.done.layout_changed |= offsets(self.from, ty) != offsets(self.to, imported);
                    self.done.types.insert(ty, imported);
                }
                None => stack.extend(parts.iter().filter(|&&part| self.known_type(part).is_none())),
            }
        }
        self.done.types[&root]
    }

    fn build_type(&mut self, ty: Type, parts: &[Type]) -> Type {
        match self.from.type_kind(ty) {
            TypeKind::Vector(shape) => self.to.vector_type_of(VectorType { element: parts[0], ..shape }),
            TypeKind::Array { len, .. } => self.to.array_type(parts[0], len),
            TypeKind::Struct(data) => self.build_struct(data, parts),
            TypeKind::Function(signature) => self.to.function_type(parts[0], &parts[1..], signature.variadic),
            TypeKind::Target(data) => self.to.target_type(TargetType {
                name: self.symbol(data.name),
                types: parts.into(),
                ints: data.ints.clone(),
            }),
            _ => ty,
        }
    }

    fn build_struct(&mut self, data: &StructType, fields: &[Type]) -> Type {
        let (to, packed) = (self.to, data.body().is_some_and(|body| body.packed));
        let Some(name) = data.name.map(|name| self.symbol(name)) else { return to.struct_type(fields, packed) };
        let body = data.body().map(|_| StructBody { fields: fields.into(), packed });
        let Structs { by_shape, names } = &mut *self.structs;
        let count = by_shape.len();
        *by_shape.entry((name, body.clone())).or_insert_with(|| {
            let numbered =
                (count..).map(|number| to.symbol([to.bytes(name), format!(".{number}").as_bytes()].concat()));
            let mut candidates = [name].into_iter().chain(numbered);
            let unique = candidates.find(|&candidate| candidate == Symbol::EMPTY || names.insert(candidate));
            let ty = to.named_struct_type(unique.unwrap_or(name));
            body.map(|body| to.set_struct_body(ty, body));
            ty
        })
    }

    /// Imports a constant. Any other value means the same in the body's new place.
    #[inline]
    pub(super) fn value(&mut self, value: Value) -> Value {
        self.known_value(value).unwrap_or_else(|| self.new_constant(value))
    }

    #[inline]
    fn known_value(&self, value: Value) -> Option<Value> {
        match (value.as_global(), value.as_interned()) {
            // Only metadata can name a deleted global, and it prints that as `null`.
            (Some(id), _) => Some(self.plan.targets[id].map_or(Value::NULL, Value::from)),
            (_, Some(_)) => self.done.constants.get(&value).copied(),
            _ => Some(value),
        }
    }

    fn new_constant(&mut self, root: Value) -> Value {
        let mut stack = vec![root];
        while let Some(&value) = stack.last() {
            let parts = self.from.const_operands(value);
            match parts.iter().map(|&part| self.known_value(part)).collect::<Option<Vec<Value>>>() {
                _ if self.known_value(value).is_some() => _ = stack.pop(),
                Some(parts) => {
                    let imported = self.build_constant(value, &parts);
                    self.done.constants.insert(value, imported);
                }
                None => stack.extend(parts.iter().filter(|&&part| self.known_value(part).is_none())),
            }
        }
        self.done.constants[&root]
    }

    /// The constant `value`, made of these imported parts in place of its own.
    pub(super) fn build_constant(&mut self, value: Value, parts: &[Value]) -> Value {
        let (from, to, plan) = (self.from, self.to, self.plan);
        let ty = self.ty(from.const_type(value));
        let through =
            |id: Global, make: fn(&Context, Global) -> Value| plan.targets[id].map_or(Value::NULL, |id| make(to, id));
        match from.constant(value) {
            Some(Const::Int(int)) => to.ap_int(int),
            Some(Const::Float(bits)) => to.float(ty, bits),
            Some(Const::Zero) => to.zero(ty),
            Some(Const::Undef) => to.undef(ty),
            Some(Const::Poison) => to.poison(ty),
            Some(Const::Aggregate(_)) => to.aggregate(ty, parts),
            Some(Const::Bytes(bytes)) => to.byte_array(bytes),
            Some(Const::Splat(_)) => to.splat(ty, parts[0]),
            Some(Const::External(name)) => to.external(&from.text(name)),
            Some(Const::Expr(expr)) => {
                to.const_expr(ty, ConstExpr { op: self.op(expr.op), operands: parts.into(), ..*expr })
            }
            Some(Const::BlockAddress(id, label)) => {
                let home = plan.targets[id].filter(|_| plan.chosen.contains(&id)).or(plan.copies.get(&id).copied());
                // Only the body that was dropped could have jumped there.
                home.map_or_else(|| to.poison(ty), |home| to.block_address(home, self.symbol(label)))
            }
            Some(Const::DsoLocalEquivalent(id)) => through(id, Context::dso_local_equivalent),
            Some(Const::NoCfi(id)) => through(id, Context::no_cfi),
            Some(Const::PtrAuth(_)) => to.ptr_auth(parts),
            Some(Const::Asm(asm)) => to.inline_asm(InlineAsm {
                template: self.symbol(asm.template),
                constraints: self.symbol(asm.constraints),
                ..asm
            }),
            Some(Const::Metadata(operand)) => to.metadata_value(self.md_operand(operand)),
            Some(Const::Global(_) | Const::Intrinsic(_)) | None => self.value(value),
        }
    }

    pub(super) fn op(&mut self, op: Op) -> Op {
        let access = |access: Access| Access { scope: self.symbol(access.scope), ..access };
        match op {
            Op::Load(old) => Op::Load(access(old)),
            Op::Store(old) => Op::Store(access(old)),
            Op::AtomicRmw(kind, old) => Op::AtomicRmw(kind, access(old)),
            Op::CmpXchg { access: old, failure, weak } => Op::CmpXchg { access: access(old), failure, weak },
            Op::Fence(ordering, scope) => Op::Fence(ordering, self.symbol(scope)),
            Op::Alloca { allocated, align, in_alloca, swift_error } => {
                Op::Alloca { allocated: self.ty(allocated), align, in_alloca, swift_error }
            }
            Op::Gep(source) => Op::Gep(self.ty(source)),
            Op::Call(info) => Op::Call(self.call(info)),
            Op::Invoke(info) => Op::Invoke(self.call(info)),
            Op::CallBr(info) => Op::CallBr(self.call(info)),
            _ => op,
        }
    }

    fn call(&mut self, id: CallInfoId) -> CallInfoId {
        if let Some(&known) = self.done.calls.get(&id) {
            return known;
        }
        let info = self.from.call_info(id);
        let imported = self.to.intern_call_info(CallInfo {
            function_type: self.ty(info.function_type),
            attrs: self.attr_list(info.attrs),
            bundles: info.bundles.iter().map(|&(tag, count)| (self.symbol(tag), count)).collect(),
            ..*info
        });
        *self.done.calls.entry(id).or_insert(imported)
    }

    pub(super) fn attr_list(&mut self, list: AttrList) -> AttrList {
        if let Some(&known) = self.done.attr_lists.get(&list) {
            return known;
        }
        let (from, to) = (self.from, self.to);
        let (function, result) = (self.attr_set(from.function_attrs(list)), self.attr_set(from.result_attrs(list)));
        let imported = to.attr_list(function, result, from.all_param_attrs(list).iter().map(|&set| self.attr_set(set)));
        *self.done.attr_lists.entry(list).or_insert(imported)
    }

    pub(super) fn attr_set(&mut self, set: AttrSet) -> AttrSet {
        let (from, to) = (self.from, self.to);
        to.attr_set(from.attrs(set).iter().map(|&attr| match attr {
            Attr::String(key, value) => Attr::String(self.symbol(key), self.symbol(value)),
            Attr::Keyword(kind, AttrValue::Type(ty)) => Attr::Keyword(kind, AttrValue::Type(self.ty(ty))),
            Attr::Keyword(kind, AttrValue::Text(text)) => Attr::Keyword(kind, AttrValue::Text(self.symbol(text))),
            Attr::Keyword(kind, AttrValue::Range(low, high)) => {
                Attr::Keyword(kind, AttrValue::Range(self.value(low), self.value(high)))
            }
            Attr::Keyword(..) => attr,
        }))
    }
}

fn type_parts(cx: &Context, ty: Type) -> Vec<Type> {
    match cx.type_kind(ty) {
        TypeKind::Vector(VectorType { element, .. }) | TypeKind::Array { element, .. } => vec![element],
        TypeKind::Struct(data) => data.fields().to_vec(),
        TypeKind::Function(signature) => [&[signature.result], &*signature.params].concat(),
        TypeKind::Target(data) => data.types.to_vec(),
        _ => Vec::new(),
    }
}
