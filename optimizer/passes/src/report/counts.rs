//! `instcount`: how many instructions of each kind a function has.

use llathe_ir::{Function, Sort};

use crate::PassContext;

pub(crate) fn run(f: Function<'_>, context: &mut PassContext<'_>) {
    let mut kinds: Vec<(&str, usize)> = Vec::new();
    for keyword in f.insts().map(|inst| f.op(inst).keyword()) {
        match kinds.iter_mut().find(|kind| kind.0 == keyword) {
            Some(kind) => kind.1 += 1,
            None => kinds.push((keyword, 1)),
        }
    }
    kinds.sort_on(|kind| std::cmp::Reverse(kind.1));
    let (blocks, insts) = (f.blocks().count(), f.inst_count());
    for &(counter, count) in [("functions", 1), ("blocks", blocks), ("instructions", insts)].iter().chain(&kinds) {
        context.count(counter, count);
    }
    let kinds: Vec<String> = kinds.iter().map(|(keyword, count)| format!("{count} {keyword}")).collect();
    context.print(format!(
        "@{}: {blocks} blocks, {insts} instructions: {}\n",
        f.cx.global_label(f.id),
        kinds.join(", ")
    ));
}
