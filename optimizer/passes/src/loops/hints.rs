//! The `llvm.loop` metadata on a loop's latch, by which the source asks for a transform or forbids it.

use llathe_ir::{Block, Context, Editor, Function, Md, MdNode, MdOperand, Symbol, Type};

const PREFIX: &str = "llvm.loop.";

/// The hints of one loop. They are named without their `llvm.loop.` prefix.
#[derive(Clone, Copy)]
pub(crate) struct Hints<'a> {
    cx: &'a Context,
    entries: &'a [MdOperand],
}

impl<'a> Hints<'a> {
    pub(crate) fn of(f: Function<'a>, latch: Block) -> Self {
        let id = f.attachment(f.terminator(latch), Symbol::LOOP);
        Self { cx: f.cx, entries: id.and_then(|id| f.cx.md_tuple(id).get(1..)).unwrap_or_default() }
    }

    /// The name and arguments of an entry, unless it is a source location or something else unknown.
    fn parse(self, entry: MdOperand) -> Option<(&'a [u8], &'a [MdOperand])> {
        let [MdOperand::String(name), arguments @ ..] = self.cx.md_tuple(entry.as_node()?) else { return None };
        Some((self.cx.bytes(*name).strip_prefix(PREFIX.as_bytes())?, arguments))
    }

    /// The number that a hint gives. One without an argument counts as 1.
    pub(crate) fn number(self, name: &str) -> Option<u64> {
        let (_, arguments) = self.entries.iter().filter_map(|&it| self.parse(it)).find(|it| it.0 == name.as_bytes())?;
        arguments.first().map_or(Some(1), |argument| self.cx.as_u64(argument.as_value()?))
    }

    pub(crate) fn is_set(self, name: &str) -> bool {
        self.number(name).is_some_and(|number| number != 0)
    }

    /// Whether only the transforms that a hint asks for may be done.
    pub(crate) fn only_forced(self) -> bool {
        self.is_set("disable_nonforced")
    }
}

/// What a transform leaves on a loop, so that it is not done again.
#[derive(Clone, Copy)]
pub(crate) enum Done {
    Unrolled,
    Jammed,
    Vectorized,
}

/// Gives the loop of `latch` an identity of its own, with the hints that it has and the mark of what was done.
pub(crate) fn mark(ed: &mut Editor<'_>, latch: Block, done: Done) {
    let cx = ed.cx;
    let (spent, name, argument): (&[&str], _, _) = match done {
        Done::Unrolled => (&["unroll."], "unroll.disable", None),
        Done::Jammed => (&["unroll_and_jam."], "unroll_and_jam.disable", None),
        Done::Vectorized => {
            (&["vectorize.", "interleave.", "isvectorized"], "isvectorized", Some(cx.int(Type::I32, 1)))
        }
    };
    let hints = Hints::of(ed.view(), latch);
    let is_spent = |name: &[u8]| spent.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
    let kept = hints.entries.iter().copied().filter(|&entry| hints.parse(entry).is_none_or(|it| !is_spent(it.0)));
    let name = MdOperand::String(cx.symbol(format!("{PREFIX}{name}")));
    let added = cx.intern_md(MdNode::Tuple([name].into_iter().chain(argument.map(MdOperand::Value)).collect()));
    let id = identity(cx, kept.chain([MdOperand::Node(added)]));
    ed.set_attachment(ed.terminator(latch), Symbol::LOOP, Some(id));
}

fn identity(cx: &Context, entries: impl Iterator<Item = MdOperand>) -> Md {
    let id = cx.reserve_md();
    cx.define_md(id, MdNode::Tuple([MdOperand::Node(id)].into_iter().chain(entries).collect()), true);
    id
}
