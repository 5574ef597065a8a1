//! `call`, `invoke` and `callbr`, and the operand bundles that come before them.

use cranelift_entity::EntityRef;

use super::BodyReader;
use crate::bitcode::format::codes::call::*;
use crate::bitcode::read::error::{entry, fail, unknown};
use crate::bitcode::read::fields::Fields;
use crate::bitcode::read::globals::convention;
use crate::bitcode::read::operators;
use crate::bitcode::read::types::{unfit, wrong_type};
use crate::read::Parsed;
use crate::read::intrinsics::Callee;
use crate::{CallInfo, CallInfoId, Inst, Op, Type, Value};

/// The fields that say what a call is like, apart from its operands.
#[derive(Clone, Copy)]
struct Site {
    attrs: u64,
    traits: u64,
}

impl BodyReader<'_, '_> {
    pub(super) fn bundle(&mut self, fields: &mut Fields) -> Parsed<()> {
        let (tag, start) =
            (*entry(&self.tables.bundle_tags, "bundle tag", fields.next()?)?, self.bundle_operands.len());
        while let Some(&first) = fields.0.first() {
            let value = if first == METADATA_FOLLOWS {
                let number = self.next_value.wrapping_sub(fields.take(2)?[1] as u32);
                self.metadata_argument(number.into())?
            } else {
                self.typed_value(fields)?.value
            };
            self.bundle_operands.push(value);
        }
        self.bundles.push((tag, (self.bundle_operands.len() - start) as u32));
        Ok(())
    }

    /// `None` if the call becomes a debug record.
    #[inline(never)]
    pub(super) fn call(&mut self, fields: &mut Fields) -> Parsed<Option<(Op, Type)>> {
        let site = Site { attrs: fields.next()?, traits: fields.next()? };
        let flags = if site.traits & HAS_FLAGS != 0 { fields.next()? } else { 0 };
        let Some((info, ty)) = self.callee_and_arguments(site, fields, &[])? else { return Ok(None) };
        self.flags = operators::flags(Op::Call(info), flags)?;
        Ok(Some((Op::Call(info), ty)))
    }

    pub(super) fn invoke(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let (attrs, traits) = (fields.next()?, fields.next()?);
        if traits & !(CONVENTION >> 1) != INVOKE_EXPLICIT_TYPE {
            return unknown("flags of `invoke`:", traits);
        }
        let (site, targets) = (Site { attrs, traits: traits << 1 & CONVENTION | EXPLICIT_TYPE }, fields.take(2)?);
        self.branching_call(site, fields, targets).map(|(info, ty)| (Op::Invoke(info), ty))
    }

    pub(super) fn call_br(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let site = Site { attrs: fields.next()?, traits: fields.next()? };
        let (default, count) = (fields.next()?, fields.next()?);
        let targets = [&[default], fields.take(count)?].concat();
        self.branching_call(site, fields, &targets).map(|(info, ty)| (Op::CallBr(info), ty))
    }

    fn branching_call(&mut self, site: Site, fields: &mut Fields, targets: &[u64]) -> Parsed<(CallInfoId, Type)> {
        let call = self.callee_and_arguments(site, fields, targets)?;
        call.map_or_else(|| fail("a debug intrinsic can only be called with `call`"), Ok)
    }

    /// Everything from the function type on. Gives the details of the call and the type of its result.
    fn callee_and_arguments(
        &mut self,
        site: Site,
        fields: &mut Fields,
        targets: &[u64],
    ) -> Parsed<Option<(CallInfoId, Type)>> {
        let cx = self.cx;
        let function_type = self.tables.types.function(cx, fields.next()?)?;
        let (signature, number) = (cx.signature(function_type), self.relative(fields)?);
        let intrinsic = self.tables.globals.intrinsics.get(number as usize).and_then(Option::as_deref);
        let callee = match intrinsic {
            None => match self.typed_value_of(number, fields)? {
                callee if callee.ty.is_ptr() => callee.value,
                callee => return unfit(cx, callee.ty, "a pointer to call"),
            },
            Some(&(_, declared)) if declared != function_type => return wrong_type(cx, function_type, declared),
            Some((Callee { debug: Some(kind), .. }, _)) if signature.result == Type::VOID => {
                return self.debug_call(*kind, &signature.params, fields).map(|()| None);
            }
            Some((Callee { known: Some(known), .. }, _)) => Value::from(*known),
            Some(_) => self.typed_value_of(number, fields)?.value,
        };
        self.operands.push(callee);
        for &ty in &signature.params {
            match ty {
                Type::METADATA => {
                    let number = self.relative(fields)?;
                    let value = self.metadata_argument(number.into())?;
                    self.operands.push(value);
                }
                Type::LABEL => self.target(fields.next()?)?,
                _ => self.operand_of(fields, ty)?,
            }
        }
        while signature.variadic && !fields.is_empty() {
            self.operand(fields)?;
        }
        let arg_count = self.operands.len() - 1;
        let mut info = self.call_info(site, function_type, arg_count)?;
        self.targets(targets)?;
        if let Some(change) = intrinsic.and_then(|(callee, _)| callee.change) {
            let inst = Inst::new(self.editor.inst_id_bound());
            info = self.upgrades.call(cx, change, inst, info, &mut self.operands, arg_count);
        }
        Ok(Some((info, signature.result)))
    }

    /// The details of a call. The operands of its bundles become the next operands.
    #[inline]
    fn call_info(&mut self, site: Site, function_type: Type, arg_count: usize) -> Parsed<CallInfoId> {
        let (cx, key) = (self.cx, (site.attrs, site.traits, function_type, arg_count));
        let is_plain = self.bundles.is_empty();
        if is_plain && let Some(&info) = self.scratch.calls.get(&key) {
            return Ok(info);
        } else if site.traits & !(TAIL | CONVENTION | MUST_TAIL | NO_TAIL | HAS_FLAGS) != EXPLICIT_TYPE {
            return unknown("flags of a call:", site.traits);
        }
        self.operands.extend(self.bundle_operands.drain(..));
        let info = cx.intern_call_info(CallInfo {
            function_type,
            convention: convention((site.traits & CONVENTION) >> 1)?,
            attrs: self.tables.attributes.list(cx, site.attrs, arg_count)?,
            tail: TAILS.iter().find(|tail| site.traits & tail.0 != 0).map(|tail| tail.1),
            bundles: std::mem::take(&mut self.bundles).into(),
        });
        if is_plain {
            self.scratch.calls.insert(key, info);
        }
        Ok(info)
    }
}
