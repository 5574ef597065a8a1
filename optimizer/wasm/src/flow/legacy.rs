//! Does without exception references, which the legacy encoding lacks.
//!
//! That encoding can throw a caught exception again only from within the text of its `catch`. So the whole function
//! becomes the body of one `try`, and the cleanups move to its `catch_all`, the *handler*. A local says which call is
//! under way, and so which cleanup the handler starts with.
//!
//! An exception that a C++ clause may still catch has to stay in the body. There its payload takes the place of the
//! reference, so such cleanups exist twice. The handler can hold only one exception: if a second without the C++ tag
//! leaves a cleanup, the remaining cleanups run and the function traps, as C++ and Rust would end the program too.

use rustc_hash::FxHashMap;

use super::{Block, Flow, Origins};
use crate::ValType::I32;
use crate::code::{Cases, Catch, Exit, Handlers, Op, Tag, Test, opcode};
use crate::graph;

/// The first parking number for the payloads in slots. The results of calls have those below it.
const PAYLOADS: u32 = 1 << 16;
/// What the local for the call under way holds once the handler has caught a second exception.
const LOST: i32 = -1;
/// The block of the handler that throws its exception again. The first only dispatches.
const RETHROW: u32 = 1;
const CPP: Catch = Catch::Tag(Tag::Cpp);

/// What is known on entry to a block. Each combination that occurs gets a copy of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    in_handler: bool,
    /// The slot that stands for the handler's own exception. Any other slot holds a payload.
    held: Option<u32>,
    /// Whether the latest exception was caught without a payload.
    is_foreign: bool,
}

impl State {
    fn holding(slot: u32) -> Self {
        Self { in_handler: true, held: Some(slot), is_foreign: true }
    }

    fn with_payload_in(self, slot: u32) -> Self {
        Self { held: self.held.filter(|&held| held < slot), is_foreign: false, ..self }
    }
}

struct Splitter<'a> {
    old: &'a [Block],
    /// For each block, whether a path leads from it to a rethrow.
    may_resume: Vec<bool>,
    /// Likewise for a clause that looks at what is thrown again, or a return.
    may_recover: Vec<bool>,
    /// The blocks of the body, and those of the handler.
    parts: [Vec<Block>; 2],
    copies: FxHashMap<(u32, State), u32>,
    work: Vec<(u32, State, u32)>,
    /// The local that numbers the call under way, or holds zero.
    site: u32,
    /// The handler's first block for each such number, from 1.
    entries: Vec<u32>,
    site_of: FxHashMap<u32, i32>,
    may_lose: bool,
}

/// Leaves the body in `flow`, and gives the blocks of the handler if one is needed.
pub(super) fn split(flow: &mut Flow) -> Option<Vec<Block>> {
    let needs_references = |block: &Block| {
        block.ops.iter().any(|op| matches!(op, Op::Resume(_) | Op::IsForeign))
            || matches!(&block.exit, Exit::Try(it) if it.is_legacy && any_clause(it).is_some())
    };
    flow.blocks.iter().any(needs_references).then_some(())?;
    let old = std::mem::take(&mut flow.blocks);
    let recovers = |block: &Block| match &block.exit {
        Exit::Try(handlers) => resumed(block).is_some() && handlers.catches.contains(&CPP),
        exit => *exit == Exit::Return,
    };
    flow.locals.push(I32);
    let mut splitter = Splitter {
        old: &old,
        may_resume: reaching(&old, &|block| resumed(block).is_some()),
        may_recover: reaching(&old, &recovers),
        parts: [Vec::new(), vec![Block::default(); 2]],
        copies: FxHashMap::default(),
        work: Vec::new(),
        site: flow.locals.len() as u32 - 1,
        entries: Vec::new(),
        site_of: FxHashMap::default(),
        may_lose: false,
    };
    splitter.copy_of(0, State::default());
    while let Some((block, state, copy)) = splitter.work.pop() {
        splitter.parts[usize::from(state.in_handler)][copy as usize] = splitter.translate(block, state);
    }
    let Splitter { parts: [body, mut handler], entries: mut targets, site, may_lose, .. } = splitter;
    flow.blocks = body;
    (!targets.is_empty()).then_some(())?;
    let values = (1..=targets.len() as i64).collect();
    targets.push(RETHROW);
    handler[RETHROW as usize].exit = Exit::Rethrow;
    if may_lose {
        let (trap, test) = (handler.len() as u32, Test::comparing(opcode::EQ.0));
        handler[RETHROW as usize] =
            Block::new(vec![Op::Get(site), Op::I32(LOST)], Exit::Branch(test, [trap, trap + 1]));
        handler.extend([Exit::Unreachable, Exit::Rethrow].map(|exit| Block::new(Vec::new(), exit)));
    }
    handler[0] = Block::new(vec![Op::Get(site)], Exit::Switch(Box::new(Cases { wide: false, values, targets })));
    Some(handler)
}

/// For each block, whether it is or leads to a goal.
fn reaching(blocks: &[Block], is_goal: &dyn Fn(&Block) -> bool) -> Vec<bool> {
    let predecessors = graph::predecessors(blocks.iter().map(|block| block.exit.targets()));
    let mut reaches = vec![false; blocks.len()];
    let mut work: Vec<u32> = (0..).zip(blocks).filter(|(_, block)| is_goal(block)).map(|(index, _)| index).collect();
    while let Some(block) = work.pop() {
        if !std::mem::replace(&mut reaches[block as usize], true) {
            work.extend(predecessors.of(block));
        }
    }
    reaches
}

/// Where a block throws an exception again, and the slot of that.
fn resumed(block: &Block) -> Option<(usize, u32)> {
    block.ops.iter().enumerate().find_map(|(at, op)| if let Op::Resume(slot) = *op { Some((at, slot)) } else { None })
}

/// The slot and target of the clause that takes a reference.
fn any_clause(handlers: &Handlers) -> Option<(u32, u32)> {
    handlers
        .clauses()
        .find_map(|(catch, target)| if let Catch::Any(slot) = catch { Some((slot, target)) } else { None })
}

impl Splitter<'_> {
    fn add(&mut self, state: State, block: Block) -> u32 {
        let part = &mut self.parts[usize::from(state.in_handler)];
        part.push(block);
        part.len() as u32 - 1
    }

    fn copy_of(&mut self, block: u32, state: State) -> u32 {
        self.copies.get(&(block, state)).copied().unwrap_or_else(|| {
            let copy = self.add(state, Block::default());
            self.copies.insert((block, state), copy);
            self.work.push((block, state, copy));
            copy
        })
    }

    fn translate(&mut self, block: u32, state: State) -> Block {
        let mut block = self.old[block as usize].clone();
        if let (Some(Op::IsForeign), &Exit::Branch(test, targets)) = (block.ops.last(), &block.exit)
            && test.comparison.is_none()
        {
            block.truncate(block.ops.len() - 1);
            block.exit = Exit::Jump(targets[usize::from(state.is_foreign == test.negated)]);
        }
        block.ops.iter_mut().filter(|op| **op == Op::IsForeign).for_each(|op| *op = Op::I32(state.is_foreign.into()));
        if let Some((at, slot)) = resumed(&block) {
            block.origins.end_at(at);
            block.ops.truncate(at);
            block.exit = self.resume(&mut block.ops, &block.exit, slot, state);
        } else if let Exit::Try(handlers) = &block.exit {
            block.exit = self.catch(&mut block.ops, &mut block.origins, handlers, state);
        } else {
            block.exit.targets_mut().iter_mut().for_each(|target| *target = self.copy_of(*target, state));
        }
        block
    }

    /// Within the function, an exception goes on with a jump.
    fn resume(&mut self, ops: &mut Vec<Op>, exit: &Exit, slot: u32, state: State) -> Exit {
        let handlers = if let Exit::Try(handlers) = exit { Some(&**handlers) } else { None };
        let any = handlers.and_then(any_clause);
        if state.held == Some(slot) {
            return Exit::Jump(any.map_or(RETHROW, |(next, target)| self.copy_of(target, State::holding(next))));
        }
        ops.push(Op::Unpark(I32, PAYLOADS + slot));
        let (parking, target, state) = match (handlers.and_then(|it| it.clauses().find(|it| it.0 == CPP)), any) {
            (Some((_, target)), _) => (0, target, State { is_foreign: false, ..state }),
            (None, Some((next, target))) => (PAYLOADS + next, target, state.with_payload_in(next)),
            (None, None) => {
                ops.push(Op::Throw(Tag::Cpp));
                return Exit::Unreachable;
            }
        };
        ops.push(Op::Park(I32, parking));
        Exit::Jump(self.copy_of(target, state))
    }

    fn catch(&mut self, ops: &mut Vec<Op>, origins: &mut Origins, handlers: &Handlers, state: State) -> Exit {
        // Each with what to do first, and where to go.
        let mut clauses: Vec<(Catch, Vec<Op>, u32)> = Vec::new();
        let mut reset = Vec::new();
        for (catch, target) in handlers.clauses() {
            let arrival = State { is_foreign: !matches!(catch, Catch::Tag(_)), ..state };
            match catch {
                Catch::Any(slot) if self.may_resume[target as usize] => {
                    if !handlers.catches.contains(&CPP) && (state.in_handler || self.may_recover[target as usize]) {
                        let keep = vec![Op::Unpark(I32, 0), Op::Park(I32, PAYLOADS + slot)];
                        clauses.push((CPP, keep, self.copy_of(target, state.with_payload_in(slot))));
                    }
                    let entry = self.copy_of(target, State::holding(slot));
                    if state.in_handler {
                        self.may_lose = true;
                        clauses.push((Catch::Rest, vec![Op::I32(LOST), Op::Set(self.site)], entry));
                    } else {
                        reset = vec![Op::I32(0), Op::Set(self.site)];
                        ops.splice(..0, [Op::I32(self.site_number(entry)), Op::Set(self.site)]);
                        origins.prepend(2);
                    }
                }
                Catch::Any(_) => clauses.push((Catch::Rest, Vec::new(), self.copy_of(target, arrival))),
                _ => clauses.push((catch, Vec::new(), self.copy_of(target, arrival))),
            }
        }
        ops.extend(&reset);
        let (mut catches, mut targets) = (Vec::new(), vec![self.copy_of(handlers.targets[0], state)]);
        for (catch, first, target) in clauses {
            let first = [first, reset.clone()].concat();
            catches.push(catch);
            targets.push(if first.is_empty() {
                target
            } else {
                self.add(state, Block::new(first, Exit::Jump(target)))
            });
        }
        if catches.is_empty() {
            return Exit::Jump(targets[0]);
        }
        Exit::Try(Box::new(Handlers { is_legacy: true, catches, targets }))
    }

    fn site_number(&mut self, entry: u32) -> i32 {
        *self.site_of.entry(entry).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len() as i32
        })
    }
}
