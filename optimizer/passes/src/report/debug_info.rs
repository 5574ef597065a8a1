//! `print<module-debuginfo>`: the compile units, functions, variables and types that debug information describes.

use std::fmt::Write;

use llathe_ir::{Context, DiKind, Md, MdNode, MdOperand, Module};

use crate::analysis::references::metadata_of_code;
use crate::{Outcome, PassContext, PassResult};

const SECTIONS: [(&str, &[DiKind]); 4] = [
    ("Compile unit", &[DiKind::CompileUnit]),
    ("Subprogram", &[DiKind::Subprogram]),
    ("Global variable", &[DiKind::GlobalVariable]),
    ("Type", &[DiKind::BasicType, DiKind::CompositeType, DiKind::DerivedType]),
];

#[inline(never)]
pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let cx = &module.cx;
    let roots = module.named_metadata.iter().flat_map(|entry| &entry.1).copied().collect();
    let (nodes, mut text) = (metadata_of_code(module, roots, None), String::new());
    for (title, kinds) in SECTIONS {
        for &node in
            nodes.iter().filter(|&&node| matches!(cx.md(node), MdNode::Record(kind, _) if kinds.contains(kind)))
        {
            let Some(name) = field(cx, node, "name").or_else(|| field(cx, node, "language")) else { continue };
            _ = write!(text, "{title}: {name}");
            let file = cx.md_field(node, cx.symbol("file")).and_then(MdOperand::as_node);
            let details = [
                (" from ", file.and_then(|file| field(cx, file, "filename"))),
                (":", file.and(field(cx, node, "line"))),
                (", linked as ", field(cx, node, "linkageName")),
                (", ", field(cx, node, "encoding").or_else(|| field(cx, node, "tag"))),
            ];
            text.extend(details.into_iter().filter_map(|(before, detail)| Some(format!("{before}{}", detail?))));
            text.push('\n');
        }
    }
    context.print(if text.is_empty() { "The module has no debug information.\n".into() } else { text });
    Ok(Outcome::Unchanged)
}

fn field(cx: &Context, node: Md, name: &str) -> Option<String> {
    match cx.md_field(node, cx.symbol(name))? {
        MdOperand::String(text) | MdOperand::Word(text) => Some(cx.text(text).into_owned()),
        MdOperand::Int(number) => Some(number.to_string()),
        _ => None,
    }
}
