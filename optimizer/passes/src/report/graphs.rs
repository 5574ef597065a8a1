//! Pictures of the control-flow graph, the two dominator trees and the call graph.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{DomTree, PostDomTree};
use llathe_ir::text::{Listing, constant_to_string};
use llathe_ir::{Block, Function, Global, Inst, Module, Op, Sort};

use super::picture::Picture;
use crate::analysis::references;
use crate::{Outcome, PassContext, PassResult};

/// File systems take names of 255 bytes.
const MAX_NAME: usize = 160;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    ControlFlow,
    Dominators,
    PostDominators,
}

/// What one of the passes draws of each function.
#[derive(Clone, Copy)]
pub(crate) struct Drawing {
    pub subject: Subject,
    pub shows_code: bool,
    /// Whether it is an SVG to look at, and not a `.dot` file.
    pub is_viewed: bool,
}

/// The blocks of one function, as boxes.
struct Boxes<'a> {
    f: Function<'a>,
    listing: Listing,
    shows_code: bool,
    picture: Picture,
    numbers: SecondaryMap<Block, usize>,
}

impl<'a> Boxes<'a> {
    fn new(f: Function<'a>, shows_code: bool) -> Self {
        Self { f, listing: Listing::new(f), shows_code, picture: Picture::default(), numbers: SecondaryMap::new() }
    }

    fn add(&mut self, block: Block, parent: Option<Block>) {
        let Self { f, listing, shows_code, picture, numbers } = self;
        let code = f.block_insts(block).filter(|_| *shows_code).map(|inst| format!("\n  {}", listing.inst(inst)));
        numbers[block] = picture.add(&format!("{}:{}", listing.label(block), code.collect::<String>()));
        picture.edges.extend(parent.map(|parent| (numbers[parent], numbers[block], String::new())));
    }

    fn add_control_flow(&mut self) {
        let f = self.f;
        f.blocks().for_each(|block| self.add(block, None));
        for end in f.blocks().map(|block| f.terminator(block)) {
            let targets = f.operands(end).iter().enumerate().filter_map(|(index, it)| Some((index, it.as_block()?)));
            let edge = |(index, to)| (self.numbers[f.block_of(end)], self.numbers[to], edge_label(f, end, index));
            self.picture.edges.extend(targets.map(edge));
        }
    }
}

/// The control-flow graph of a valid function, for Graphviz, as `dot-cfg` draws it but for the title.
pub fn control_flow_graph(f: Function<'_>, title: String, shows_code: bool) -> String {
    let mut boxes = Boxes::new(f, shows_code);
    boxes.add_control_flow();
    boxes.picture.title = title;
    boxes.picture.to_dot()
}

impl Drawing {
    pub(crate) fn run(self, f: Function<'_>, context: &mut PassContext<'_>) {
        let mut boxes = Boxes::new(f, self.shows_code);
        let (prefix, title) = match self.subject {
            Subject::ControlFlow => {
                boxes.add_control_flow();
                ("cfg", "Control flow")
            }
            Subject::Dominators => {
                let tree = context.analysis::<DomTree>(f);
                tree.preorder().iter().for_each(|&block| boxes.add(block, tree.parent(block)));
                ("dom", "Dominator tree")
            }
            Subject::PostDominators => {
                let tree = context.analysis::<PostDomTree>(f);
                tree.preorder().iter().for_each(|&block| boxes.add(block, tree.parent(block)));
                ("postdom", "Post-dominator tree")
            }
        };
        let mut picture = boxes.picture;
        picture.title = format!("{title} of @{}", f.cx.global_label(f.id));
        let stem = format!("{prefix}{}.{}", if self.shows_code { "" } else { "only" }, file_name(f));
        if self.is_viewed {
            context.show_picture(stem + ".svg", picture.to_svg());
        } else {
            context.print_to_file(stem + ".dot", picture.to_dot());
        }
    }
}

fn edge_label(f: Function<'_>, terminator: Inst, index: usize) -> String {
    match f.op(terminator) {
        Op::CondBr => (index == 1).to_string(),
        Op::Switch if index == 1 => "default".into(),
        Op::Switch => constant_to_string(f.cx, f.operand(terminator, index - 1)),
        Op::Invoke(_) if index + 1 == f.operands(terminator).len() => "unwind".into(),
        _ => String::new(),
    }
}

/// The function's name without anything that a path gives a meaning. One that had to change gets a number.
fn file_name(f: Function<'_>) -> String {
    let name = f.cx.bytes(f.global().name());
    let safe = |&byte: &u8| if byte.is_ascii_alphanumeric() || byte == b'.' { char::from(byte) } else { '_' };
    let safe: String = name.iter().take(MAX_NAME).map(safe).collect();
    if !name.is_empty() && safe.as_bytes() == name { safe } else { format!("{safe}-{}", f.id.as_u32()) }
}

/// `dot-callgraph`. An edge is labelled with its number of calls, if it has several.
#[inline(never)]
pub(crate) fn call_graph(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let (cx, mut picture) = (&module.cx, Picture::default());
    picture.title = "Call graph".into();
    let mut boxes = SecondaryMap::<Global, usize>::new();
    for (id, data) in cx.globals().filter(|(_, data)| data.as_function().is_some()) {
        if !cx.bytes(data.name()).starts_with(b"llvm.") {
            boxes[id] = 1 + picture.add(&format!(
                "@{}{}",
                cx.global_label(id),
                if data.is_declaration() { "\n(declared)" } else { "" }
            ));
        }
    }
    let (mut references, mut unknown) = (references::read_module(module, context.executor()), None);
    for f in module.definitions() {
        let Some(from) = boxes[f.id].checked_sub(1) else { continue };
        let callees = &mut references[f.id.as_u32() as usize].calls;
        callees.sort_values();
        let label = |count: usize| if count > 1 { count.to_string() } else { String::new() };
        let direct = callees
            .chunk_by(Global::eq)
            .filter_map(|calls| Some((from, boxes[calls[0]].checked_sub(1)?, label(calls.len()))));
        picture.edges.extend(direct);
        let indirect = f.insts().filter(|&inst| f.call(inst).is_some_and(|call| !call.callee.is_const())).count();
        if indirect > 0 {
            let to = *unknown.get_or_insert_with(|| picture.add("through a pointer"));
            picture.edges.push((from, to, label(indirect)));
        }
    }
    context.print_to_file("callgraph.dot", picture.to_dot());
    Ok(Outcome::Unchanged)
}
