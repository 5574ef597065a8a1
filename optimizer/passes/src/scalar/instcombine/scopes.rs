//! Removes the declarations of `noalias` scopes that can no longer tell two accesses apart.

use llathe_ir::{Attachments, Editor, Inst, Intrinsic, Md, Symbol};
use rustc_hash::FxHashSet;

/// A scope says something only while one access is in it and another is outside it. Gives the number removed.
pub(super) fn drop_idle_declarations(ed: &mut Editor<'_>) -> usize {
    let declares = |&inst: &Inst| ed.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl) && ed.is_placed(inst);
    let declarations: Vec<Inst> = ed.insts_since(0).filter(declares).collect();
    if declarations.is_empty() {
        return 0;
    }
    let cx = ed.cx;
    let scopes = |list: Md| cx.md_tuple(list).iter().filter_map(|scope| scope.as_node());
    let in_use: FxHashSet<Attachments> =
        ed.insts().map(|inst| ed.attachments(inst)).filter(|&list| list != Attachments::NONE).collect();
    let [inside, outside] = [Symbol::ALIAS_SCOPE, Symbol::NOALIAS].map(|kind| {
        let lists: FxHashSet<Md> = in_use.iter().filter_map(|&list| cx.attachment(list, kind)).collect();
        lists.into_iter().flat_map(scopes).collect::<FxHashSet<Md>>()
    });
    let before = ed.inst_count();
    for inst in declarations {
        let mut declared = cx.as_metadata_node(ed.operand(inst, 1)).into_iter().flat_map(scopes);
        if !declared.any(|scope| inside.contains(&scope) && outside.contains(&scope)) {
            ed.erase(inst);
        }
    }
    before - ed.inst_count()
}
