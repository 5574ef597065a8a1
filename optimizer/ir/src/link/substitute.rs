//! Makes every mention of some globals name others.

use rustc_hash::FxHashMap;

use crate::{Const, ConstExpr, Context, Global, GlobalKind, Module, Value};

/// Applies each pair of old and new global in bodies, initializers and aliases. No old one may have a block's address
/// taken, or be a new one too.
pub fn replace_globals(module: &mut Module, pairs: &[(Global, Global)]) {
    if pairs.is_empty() {
        return;
    }
    let mut map = Substitution(pairs.iter().map(|&(old, new)| (old.into(), new.into())).collect());
    for mut ed in module.editors() {
        for inst in ed.insts().collect::<Vec<_>>() {
            for index in 0..ed.operands(inst).len() {
                let operand = ed.operand(inst, index);
                if operand.is_const() {
                    ed.set_operand(inst, index, map.apply(ed.cx, operand));
                }
            }
        }
    }
    let cx = &mut module.cx;
    for id in cx.globals().map(|entry| entry.0).collect::<Vec<_>>() {
        let mut kind = cx.global(id).kind.clone();
        let places = match &mut kind {
            GlobalKind::Function(info) => [info.prefix.as_mut(), info.prologue.as_mut(), info.personality.as_mut()],
            GlobalKind::Variable(info) => [info.initializer.as_mut(), None, None],
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => [Some(target), None, None],
        };
        places.into_iter().flatten().for_each(|place| *place = map.apply(cx, *place));
        cx.global_mut(id).kind = kind;
    }
}

/// What each global, and each compound constant seen so far, becomes.
struct Substitution(FxHashMap<Value, Value>);

impl Substitution {
    fn apply(&mut self, cx: &Context, constant: Value) -> Value {
        if !is_compound(cx, constant) {
            return self.known(cx, constant);
        }
        let mut stack = vec![constant];
        while let Some(&top) = stack.last() {
            let depth = stack.len();
            if !self.0.contains_key(&top) {
                let is_pending = |part: &&Value| is_compound(cx, **part) && !self.0.contains_key(part);
                stack.extend(cx.const_operands(top).iter().filter(is_pending));
            }
            if stack.len() == depth {
                stack.pop();
                let rebuilt = self.0.get(&top).copied().unwrap_or_else(|| self.rebuild(cx, top));
                self.0.insert(top, rebuilt);
            }
        }
        self.0[&constant]
    }

    fn known(&self, cx: &Context, constant: Value) -> Value {
        let Some(id) = cx.named_global(constant).filter(|&id| constant != id.into()) else {
            return self.0.get(&constant).copied().unwrap_or(constant);
        };
        match (self.0.get(&id.into()).and_then(|new| new.as_global()), cx.constant(constant)) {
            (Some(new), Some(Const::DsoLocalEquivalent(_))) => cx.dso_local_equivalent(new),
            (Some(new), Some(Const::NoCfi(_))) => cx.no_cfi(new),
            _ => constant,
        }
    }

    fn rebuild(&self, cx: &Context, compound: Value) -> Value {
        let (old, ty) = (cx.const_operands(compound), cx.const_type(compound));
        let parts: Box<[Value]> = old.iter().map(|&part| self.known(cx, part)).collect();
        match cx.constant(compound) {
            _ if *parts == *old => compound,
            Some(Const::Expr(expr)) => cx.const_expr(ty, ConstExpr { operands: parts, ..*expr }),
            Some(Const::Splat(_)) => cx.splat(ty, parts[0]),
            Some(Const::PtrAuth(_)) => cx.ptr_auth(&parts),
            _ => cx.aggregate(ty, &parts),
        }
    }
}

fn is_compound(cx: &Context, constant: Value) -> bool {
    !cx.const_operands(constant).is_empty() && !matches!(cx.constant(constant), Some(Const::Metadata(_)))
}
