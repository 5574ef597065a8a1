//! Marks functions as a front end does at `-Os` or `-Oz`. The passes and the code generator go by those marks.

use llathe_ir::{AttrKind, Global, Module};

use crate::{ModulePass, PassContext, PassResult};

pub(crate) struct SizeAttrs {
    /// Whether `minsize` comes with `optsize`.
    pub is_smallest: bool,
}

impl ModulePass for SizeAttrs {
    fn run(&self, module: &mut Module, _: &mut PassContext<'_>) -> PassResult {
        use AttrKind::{Hot, MinSize, OptDebug, OptNone, OptSize};
        let has_other_goal = |f: &llathe_ir::Function<'_>| [Hot, OptDebug, OptNone].iter().any(|&it| f.has_attr(it));
        let ids: Vec<Global> = module.definitions().filter(|f| !has_other_goal(f)).map(|f| f.id).collect();
        let (kinds, mut changed) = (&[OptSize, MinSize][..=usize::from(self.is_smallest)], false);
        for id in ids {
            changed |=
                module.cx.map_function_attrs(id, |cx, set| kinds.iter().fold(set, |set, &it| cx.with_attr(set, it)));
        }
        Ok(changed.into())
    }
}
