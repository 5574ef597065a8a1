//! Two files as one module, which is how the prover needs two versions of a function.

use llathe_ir::{FunctionInfo, Global, GlobalData, GlobalKind, Linkage, Module, link, text};
use llathe_prover::Claim;

use crate::changes::binding;

/// What starts the name of a function of the second file.
const PREFIX: &[u8] = b"\0after.";

/// The first file, with the bodies of the second under other names. Those refer to the globals of the first.
pub(crate) struct Union {
    module: Module,
    /// Whether a name that both files have is declared alike in both.
    agrees: bool,
}

impl Union {
    #[inline(never)]
    pub fn new(before: &Module, after: &Module) -> Option<Self> {
        let (mut first, mut second, mut agrees) = (before.clone(), after.clone(), true);
        for module in [&mut first, &mut second] {
            let named = module
                .cx
                .globals()
                .filter(|(_, data)| data.linkage.is_local() && !module.cx.bytes(data.name()).is_empty());
            for id in named.map(|(id, _)| id).collect::<Vec<Global>>() {
                module.cx.global_mut(id).set_linkage(Linkage::External);
            }
        }
        for (id, data) in after.cx.globals() {
            let name = after.cx.bytes(data.name());
            let Some(old) = before.cx.find_global(name).filter(|_| data.linkage != Linkage::Appending) else {
                continue;
            };
            let (moved, old_data) = (second.take_body(id), before.cx.global(old));
            agrees &= moved.is_some() == before.function(old).is_some() && binding(data) == binding(old_data);
            let mut kind = data.kind.clone();
            if let GlobalKind::Alias(target) = kind {
                let spelling = |cx, data: &GlobalData| {
                    data.operands().map(|it| text::constant_to_string(cx, it)).collect::<Vec<_>>()
                };
                agrees &= spelling(&after.cx, data) == spelling(&before.cx, old_data);
                kind = after.cx.global(target.as_global()?).kind.clone();
            } else {
                // The copy keeps what the second file says of the global.
                let copy = GlobalData::new(second.cx.symbol([PREFIX, name].concat()), data.value_type, kind.clone());
                let copy = second.cx.add_global(copy).ok()?;
                moved.into_iter().for_each(|body| second.set_body(copy, body));
                second.cx.global_mut(copy).set_linkage(Linkage::External);
            }
            // What used it gets the first file's.
            match &mut kind {
                GlobalKind::Variable(variable) => variable.initializer = None,
                GlobalKind::Function(info) => {
                    let FunctionInfo { convention, attrs, .. } = std::mem::take(info);
                    (info.convention, info.attrs) = (convention, attrs);
                }
                _ => return None,
            }
            let used = second.cx.global_mut(id);
            (used.kind, used.comdat, used.linkage) = (kind, None, Linkage::External);
        }
        let module = link::modules(vec![first, second]).ok()?;
        // What a body promises for itself is proved with it, but nothing vouches for a declaration or an initializer.
        agrees &= module.cx.globals().all(|(id, data)| {
            let old = module.cx.bytes(data.name()).strip_prefix(PREFIX).and_then(|name| module.cx.find_global(name));
            old.is_none_or(|old| {
                let old_data = module.cx.global(old);
                module.function(id).is_some()
                    || module.cx.global_attrs(id) == module.cx.global_attrs(old)
                        && data.value_type == old_data.value_type
                        && data.operands().eq(old_data.operands())
            })
        });
        Some(Self { module, agrees })
    }

    pub fn claim(&self, name: &[u8]) -> Result<Claim<'_>, &'static str> {
        let module = &self.module;
        let find = |name: &[u8]| module.function(module.cx.find_global(name)?);
        let versions = find(name).zip(find(&[PREFIX, name].concat())).filter(|_| self.agrees);
        let (before, after) = versions
            .filter(|(before, after)| before.global().value_type == after.global().value_type)
            .ok_or("the two modules differ in a variable, a declaration or a type")?;
        Ok(Claim {
            module,
            before,
            before_attrs: module.cx.global_attrs(before.id),
            after,
            is_edited: false,
            // The calls of a new body lead to old ones, from which two functions could be proved each by the other.
            follows_calls: [true, false],
        })
    }
}
