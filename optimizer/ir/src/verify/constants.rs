//! Constants: that each part has the type of its place, and that every global and label they name exists.

use smallvec::SmallVec;

use super::operations::Operation;
use super::types::is_value_type;
use super::{Check, Checker, is_declared_intrinsic};
use crate::{Const, Global, GlobalKind, Symbol, Type, TypeKind, Value};

impl Checker<'_> {
    /// Checks a constant that is used as a value, not as a callee, and gives its type.
    #[inline]
    pub(super) fn constant(&mut self, value: Value) -> Check<Type> {
        match value.as_small_int() {
            Some((width, _)) => Ok(Type::int(width)),
            None => self.larger_constant(value),
        }
    }

    fn larger_constant(&mut self, root: Value) -> Check<Type> {
        let mut work: SmallVec<[Value; 16]> = SmallVec::new();
        self.meet(root, &mut work)?;
        while let Some(value) = work.pop() {
            for &part in self.cx.const_operands(value) {
                self.meet(part, &mut work)?;
            }
            self.constant_form(value)?;
        }
        Ok(self.cx.const_type(root))
    }

    /// Checks that `value` exists and has a well-formed type, and queues it if it is new and has a form to check.
    fn meet(&mut self, value: Value, work: &mut SmallVec<[Value; 16]>) -> Check {
        let cx = self.cx;
        require!(value.is_const(), "a constant cannot hold an instruction, parameter or block");
        if let Some(id) = value.as_global() {
            self.existing_global(id)?;
            require!(!is_declared_intrinsic(cx, id), "`@{}` can only be called: it has no address", cx.global_name(id));
        } else if let Some(intrinsic) = value.as_intrinsic() {
            refuse!("`@llvm.{intrinsic}` can only be called: it has no address");
        } else if value.as_interned().is_some() && value != Value::NULL && self.constants.insert(value) {
            // Metadata may name a global that has been deleted, so what it wraps is left alone.
            if cx.const_type(value) != Type::METADATA || !matches!(cx.constant(value), Some(Const::Metadata(_))) {
                self.ty(cx.const_type(value))?;
                work.push(value);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn existing_global(&self, id: Global) -> Check {
        require!(self.cx.has_global(id), "a global that has been deleted is still used");
        Ok(())
    }

    fn constant_form(&mut self, value: Value) -> Check {
        let cx = self.cx;
        let ty = cx.const_type(value);
        let is_opaque = cx.as_struct(ty).is_some_and(|data| data.body().is_none());
        require!(is_value_type(ty) && !is_opaque, "a constant cannot have type {}", self.show(ty));
        if let Some(id) = cx.named_global(value) {
            self.existing_global(id)?;
        }
        match cx.constant(value) {
            Some(Const::Float(_)) => require!(ty.is_float(), "{} is not a floating-point type", self.show(ty)),
            Some(Const::Splat(lane)) => self.element(ty, 0, lane)?,
            Some(Const::Aggregate(elements)) => {
                let count = elements.len() as u64;
                require!(cx.element_count(ty) == Some(count), "{} does not have {count} elements", self.show(ty));
                (0..).zip(elements).try_for_each(|(index, &element)| self.element(ty, index, element))?;
            }
            Some(Const::Expr(expr)) => {
                let types: SmallVec<[Type; 4]> = expr.operands.iter().map(|&operand| cx.const_type(operand)).collect();
                self.computation(Operation { op: expr.op, result: ty, operands: &expr.operands, types: &types })?;
                self.flags(expr.op, ty, expr.flags)?;
                require!(expr.in_range.is_none_or(|(start, end)| start < end), "`inrange` must end after it starts");
            }
            Some(Const::BlockAddress(function, label)) => self.block_address(function, label)?,
            Some(Const::DsoLocalEquivalent(id)) => {
                let is_variable = matches!(cx.global(id).kind, GlobalKind::Variable(_));
                require!(!is_variable, "`dso_local_equivalent` needs a function, not `@{}`", cx.global_name(id));
            }
            Some(Const::PtrAuth(operands)) => self.signed_pointer(operands)?,
            Some(Const::Asm(_)) => refuse!("inline assembly can only be called: it has no address"),
            _ => {}
        }
        Ok(())
    }

    fn element(&self, whole: Type, index: u64, element: Value) -> Check {
        let found = self.cx.const_type(element);
        let fits = self.cx.element_type(whole, index) == Some(found);
        require!(fits, "element {index} of a constant {} cannot have type {}", self.show(whole), self.show(found));
        Ok(())
    }

    fn block_address(&mut self, function: Global, label: Symbol) -> Check {
        let cx = self.cx;
        let name = cx.global_name(function);
        let is_defined = cx.global(function).as_function().is_some_and(|info| info.has_body);
        require!(is_defined, "`blockaddress` needs a function with a body, which `@{name}` is not");
        let Some(f) = self.module.and_then(|module| module.function(function)) else { return Ok(()) };
        let labels = self.labels.entry(function).or_insert_with(|| {
            let usable = f.labels().iter().filter(|entry| f.has_block(entry.1) && entry.1 != f.entry());
            usable.map(|entry| entry.0).collect()
        });
        require!(labels.contains(&label), "`@{name}` has no block `%{}` other than its entry", cx.text(label));
        Ok(())
    }

    fn signed_pointer(&self, operands: &[Value]) -> Check {
        let cx = self.cx;
        let fits = |(position, &operand): (usize, &Value)| match (position, cx.type_kind(cx.const_type(operand))) {
            (1, TypeKind::Int(32)) | (2, TypeKind::Int(64)) => cx.as_int(operand).is_some(),
            (0 | 3 | 4, TypeKind::Ptr(_)) => true,
            _ => false,
        };
        require!(
            operands.len() >= 2 && operands.iter().enumerate().all(fits),
            "`ptrauth` takes a pointer, an `i32` key, and optionally an `i64` and pointers as discriminators"
        );
        Ok(())
    }
}
