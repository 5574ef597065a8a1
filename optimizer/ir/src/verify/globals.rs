//! What stands outside bodies: linkage, initializers, signatures, aliases, comdats and the special arrays.

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::is_storable;
use super::{Check, Checker, Fault, VerifyError};
use crate::{
    AttrKind, CallingConvention, CastOp, Const, DllStorage, FunctionInfo, GlobalData, GlobalKind, Linkage, MdOperand,
    Module, Op, SourcePos, Symbol, Type, TypeKind, Value, VariableInfo, Visibility,
};

/// The constants met while following aliases, and whether each has been followed to its end.
type Followed = FxHashMap<Value, bool>;

impl Checker<'_> {
    pub(super) fn globals(&mut self, module: &Module) -> Result<(), VerifyError> {
        let cx = self.cx;
        let mut comdats = FxHashSet::default();
        if let Some(comdat) = module.comdats.iter().find(|comdat| !comdats.insert(comdat.name)) {
            let name = cx.text(comdat.name);
            return Err(Fault::new(format_args!("the comdat `${name}` is defined twice")).at(SourcePos::NONE));
        }
        let blame = |data: &GlobalData, fault: Fault| match cx.text(data.name()) {
            name if name.is_empty() => fault.at(data.pos),
            name => Fault::new(format_args!("in `@{name}`: {}", fault.0)).at(data.pos),
        };
        for (_, data) in cx.globals() {
            self.global(data).and_then(|()| self.membership(data, &comdats)).map_err(|fault| blame(data, fault))?;
        }
        // Only now is it known that every constant on the way names globals that exist.
        let mut followed = Followed::default();
        for (id, data) in cx.globals() {
            match data.kind {
                GlobalKind::Alias(_) => self.alias_chain(id.into(), &mut followed),
                GlobalKind::IFunc(resolver) => self.resolver(resolver),
                _ => Ok(()),
            }
            .map_err(|fault| blame(data, fault))?;
        }
        self.module_flags(module).map_err(|fault| fault.at(SourcePos::NONE))
    }

    pub(super) fn global(&mut self, data: &GlobalData) -> Check {
        linkage(data)?;
        self.ty(data.value_type)?;
        for operand in data.operands() {
            self.constant(operand)?;
        }
        match &data.kind {
            GlobalKind::Function(info) => self.function(data, info),
            GlobalKind::Variable(info) => self.variable(data, info),
            &GlobalKind::Alias(target) => {
                let (found, wanted) = (self.cx.const_type(target), data.pointer_type());
                require!(found == wanted, "the target has type {}, not {}", self.show(found), self.show(wanted));
                let is_address = target.as_global().is_some() || self.cx.as_expr(target).is_some();
                require!(is_address, "the target of an alias must be a global or a constant expression");
                Ok(())
            }
            GlobalKind::IFunc(_) => Ok(()),
        }
    }

    fn membership(&self, data: &GlobalData, comdats: &FxHashSet<Symbol>) -> Check {
        let Some(comdat) = data.comdat else { return Ok(()) };
        require!(comdats.contains(&comdat), "there is no comdat `${}`", self.cx.text(comdat));
        require!(is_emitted(data), "only a definition can be in a comdat");
        require!(data.linkage != Linkage::Common, "a `common` variable cannot be in a comdat");
        Ok(())
    }

    fn function(&mut self, data: &GlobalData, info: &FunctionInfo) -> Check {
        let cx = self.cx;
        self.signature(data.value_type, info.attrs)?;
        let (signature, sets) = (cx.signature(data.value_type), cx.all_param_attrs(info.attrs));
        require!(sets.len() <= signature.params.len(), "there are attributes for a parameter that does not exist");
        let on_parameter = |kind| sets.iter().any(|&set| cx.has_attr(set, kind));
        let on_function = |kind| cx.has_attr(cx.function_attrs(info.attrs), kind);
        if cx.bytes(data.name()).starts_with(b"llvm.") {
            require!(!info.has_body, "names that start with `llvm.` are for intrinsics, which have no body");
        } else {
            let is_special = |ty: &Type| matches!(*ty, Type::TOKEN | Type::METADATA | Type::X86_AMX);
            if let Some(&ty) = signature.params.iter().chain([&signature.result]).find(|ty| is_special(ty)) {
                refuse!("only an intrinsic can take or return {}", self.show(ty));
            }
            if let Some(kind) = [AttrKind::ImmArg, AttrKind::ElementType].into_iter().find(|&kind| on_parameter(kind)) {
                refuse!("only an intrinsic can have an `{kind}` parameter");
            }
        }
        require!(
            signature.result == Type::VOID || !on_parameter(AttrKind::Sret),
            "a function with `sret` must return `void`"
        );
        require!(!on_function(AttrKind::Builtin), "only a call can be `builtin`");
        require!(
            on_function(AttrKind::NoInline) || !on_function(AttrKind::OptNone),
            "`optnone` needs `noinline` beside it"
        );
        require!(data.unnamed_addr.is_some() || !on_function(AttrKind::JumpTable), "`jumptable` needs `unnamed_addr`");
        let is_fixed = matches!(info.convention, CallingConvention::FAST | CallingConvention::COLD);
        require!(!(is_fixed && signature.variadic), "a `fastcc` or `coldcc` function cannot be variadic");
        require!(info.has_body || info.personality.is_none(), "a declaration cannot have a `personality`");
        Ok(())
    }

    fn variable(&mut self, data: &GlobalData, info: &VariableInfo) -> Check {
        let (cx, ty) = (self.cx, data.value_type);
        let facts = self.ty(ty)?;
        require!(
            is_storable(ty) && ty != Type::X86_AMX && !facts.scalable,
            "a variable cannot have type {}",
            self.show(ty)
        );
        let is_array = matches!(cx.type_kind(ty), TypeKind::Array { .. });
        require!(is_array || data.linkage != Linkage::Appending, "an `appending` variable must be an array");
        let Some(initializer) = info.initializer else { return Ok(()) };
        let found = cx.const_type(initializer);
        require!(found == ty, "the initializer has type {}, not {}", self.show(found), self.show(ty));
        require!(facts.sized, "a definition needs a type that has a size, and {} has none", self.show(ty));
        let is_blank = cx.is_zero(initializer) && !info.is_constant;
        require!(is_blank || data.linkage != Linkage::Common, "a `common` variable must be writable and start as zero");
        match cx.bytes(data.name()) {
            b"llvm.used" | b"llvm.compiler.used" => self.used_list(data, initializer),
            b"llvm.global_ctors" | b"llvm.global_dtors" => self.constructor_list(data),
            _ => Ok(()),
        }
    }

    /// The type of an element of one of the special arrays.
    fn list_element(&self, data: &GlobalData) -> Check<Option<Type>> {
        require!(data.linkage == Linkage::Appending, "this list must have `appending` linkage");
        Ok(self.cx.element_type(data.value_type, 0))
    }

    fn used_list(&self, data: &GlobalData, list: Value) -> Check {
        let cx = self.cx;
        require!(self.list_element(data)?.is_some_and(Type::is_ptr), "this list must be an array of pointers");
        let is_named = |&member: &Value| {
            self.without_casts(member).as_global().is_some_and(|id| cx.global(id).name() != Symbol::EMPTY)
        };
        let fits = match cx.constant(list) {
            Some(Const::Aggregate(members)) => members.iter().all(is_named),
            _ => cx.element_count(data.value_type) == Some(0),
        };
        require!(fits, "each member of this list must be a global that has a name");
        Ok(())
    }

    fn constructor_list(&self, data: &GlobalData) -> Check {
        let fields = self.list_element(data)?.and_then(|entry| self.cx.as_struct(entry)).map(|entry| entry.fields());
        let fits = matches!(fields, Some(&[Type::I32, function, data]) if function.is_ptr() && data.is_ptr());
        require!(fits, "this list must be an array of `{{ i32, ptr, ptr }}`");
        Ok(())
    }

    fn without_casts(&self, mut value: Value) -> Value {
        while let Some(expr) = self.cx.as_expr(value) {
            match expr.op {
                Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => {}
                Op::Gep(_) if expr.operands[1..].iter().all(|&index| self.cx.is_zero(index)) => {}
                _ => break,
            }
            value = expr.operands[0];
        }
        value
    }

    /// Follows an alias through constant expressions and other aliases, depth first.
    fn alias_chain(&self, alias: Value, followed: &mut Followed) -> Check {
        let cx = self.cx;
        let is_copy = alias.as_global().is_some_and(|id| !is_emitted(cx.global(id)));
        let mut stack = vec![(alias, false)];
        while let Some((value, is_finished)) = stack.pop() {
            if let Some(id) = value.as_global().filter(|_| value != alias && !is_finished) {
                let (data, name) = (cx.global(id), cx.global_name(id));
                require!(
                    is_copy || is_emitted(data),
                    "an alias needs a definition, and `@{name}` is defined elsewhere"
                );
                let is_replaceable = matches!(data.kind, GlobalKind::Alias(_)) && data.linkage.is_interposable();
                require!(!is_replaceable, "an alias cannot go through `@{name}`, which the linker may replace");
            }
            match followed.get(&value) {
                Some(false) if !is_finished => refuse!("following this alias leads in a circle"),
                Some(_) => _ = followed.insert(value, true),
                None => {
                    followed.insert(value, false);
                    stack.push((value, true));
                    stack.extend(cx.const_operands(value).iter().map(|&operand| (operand, false)));
                    if let Some(&GlobalKind::Alias(target)) = value.as_global().map(|id| &cx.global(id).kind) {
                        stack.push((target, false));
                    }
                }
            }
        }
        Ok(())
    }

    fn resolver(&self, resolver: Value) -> Check {
        let cx = self.cx;
        let fits =
            self.without_casts(resolver).as_global().map(|id| cx.global(id)).is_some_and(|data| match data.kind {
                GlobalKind::Function(_) => is_emitted(data) && cx.signature(data.value_type).result.is_ptr(),
                GlobalKind::Alias(_) => true,
                _ => false,
            });
        require!(fits, "the resolver of an `ifunc` must be a defined function that returns a pointer");
        Ok(())
    }

    fn module_flags(&self, module: &Module) -> Check {
        let cx = self.cx;
        for flag in module.named_nodes("llvm.module.flags") {
            let fits = matches!(cx.md_tuple(flag), &[MdOperand::Value(behaviour), MdOperand::String(_), _]
                if cx.as_u64(behaviour).is_some_and(|behaviour| (1..=8).contains(&behaviour)));
            require!(fits, "each entry of `!llvm.module.flags` must hold a behaviour from 1 to 8, a name and a value");
        }
        Ok(())
    }
}

/// Whether the object that the module becomes defines the global.
fn is_emitted(data: &GlobalData) -> bool {
    !data.is_declaration() && data.linkage != Linkage::AvailableExternally
}

fn linkage(data: &GlobalData) -> Check {
    let linkage = data.linkage;
    if data.is_declaration() {
        require!(matches!(linkage, Linkage::External | Linkage::ExternWeak), "a declaration cannot be `{linkage}`");
    } else {
        require!(linkage != Linkage::ExternWeak, "a definition cannot be `extern_weak`");
    }
    let is_for_variables = matches!(linkage, Linkage::Common | Linkage::Appending);
    require!(!is_for_variables || data.as_variable().is_some(), "only a variable can be `{linkage}`");
    if linkage.is_local() {
        require!(data.visibility == Visibility::Default, "what is `{linkage}` cannot also be `{}`", data.visibility);
        require!(data.dll_storage.is_none(), "what is `{linkage}` cannot cross the boundary of a DLL");
    }
    match data.dll_storage {
        Some(DllStorage::Import) => {
            let is_foreign = !is_emitted(data) && !data.dso_local && data.visibility == Visibility::Default;
            require!(is_foreign, "what is `dllimport` must be defined elsewhere, visible, and not `dso_local`");
        }
        Some(DllStorage::Export) => {
            require!(data.visibility != Visibility::Hidden, "what is `dllexport` cannot be `hidden`")
        }
        None => {}
    }
    Ok(())
}
