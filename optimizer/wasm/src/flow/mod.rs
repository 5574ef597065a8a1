//! A function as a graph of straight-line stack code on locals, and the steps that turn it into structured code.

mod constants;
mod layout;
mod legacy;
mod origins;
mod parking;
mod print;
mod reducible;
mod renumber;
mod simplify;
mod spill;
mod structure;
mod switch;
mod tail_merging;

use origins::Origins;
pub(crate) use print::structured_listing;
pub(crate) use spill::MOST_LOCALS;

use crate::ValType;
use crate::code::{Exit, Op, Tag, opcode};
use crate::debug::Origin;
use crate::graph::{self, Groups, NONE, Nesting};

#[derive(Clone, Default)]
pub(crate) struct Block {
    ops: Vec<Op>,
    exit: Exit,
    /// The type of a value that every predecessor leaves on the stack as it jumps here.
    input: Option<ValType>,
    origins: Origins,
}

impl Block {
    pub fn new(ops: Vec<Op>, exit: Exit) -> Self {
        Self { ops, exit, input: None, origins: Origins::default() }
    }

    /// `origins` is empty, or has those of the first instructions and then one for the rest and the exit.
    pub fn with_origins(self, origins: Vec<Origin>) -> Self {
        Self { origins: Origins::new(origins), ..self }
    }

    /// Drops all but the first `len` instructions.
    fn truncate(&mut self, len: usize) {
        self.ops.truncate(len);
        self.origins.truncate(len);
    }
}

/// Where the instructions begin that leave the last `values` values on the stack or, for none, the last statement.
fn start_of_last(ops: &[Op], mut values: u32) -> Option<usize> {
    let mut guards = 0;
    ops.iter().rposition(|&op| {
        let arity = op.arity();
        values = values + u32::from(arity.pops) - u32::from(arity.pushes);
        guards += i32::from(op == Op::Plain(opcode::END)) - i32::from(op == Op::If(None));
        values == 0 && guards == 0
    })
}

/// What the last steps need to know about a function.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub results: u32,
    /// Whether it catches exceptions, or makes a call with several results.
    pub parks: bool,
    /// Whether blocks that end alike share their code, which then belongs to none of their lines.
    pub merges_tails: bool,
    /// Whether a `longjmp` may pass through it.
    pub expects_jumps: bool,
}

/// The first block is the entry, which nothing branches to.
pub(crate) struct Flow {
    blocks: Vec<Block>,
    /// The types of all locals, the parameters first.
    locals: Vec<ValType>,
    parameters: usize,
    /// An `i32` and an `i64` local that hold a value only on its way through a switch or a dispatcher.
    scratch: [Option<u32>; 2],
    /// Whether there are so many locals that those still to be added may bring them past an engine's limit.
    may_spill: bool,
    /// With debug information, the origin of each instruction that has been nested so far.
    origins: Option<Vec<Origin>>,
}

/// A function as structured code.
pub(crate) struct Structured {
    /// The locals to declare.
    pub locals: Vec<ValType>,
    pub ops: Vec<Op>,
    /// With debug information, the origin of each instruction and of the last `end`.
    pub origins: Vec<Origin>,
    /// The final number of each local that the function had, or `NONE`.
    pub numbers: Vec<u32>,
}

impl Flow {
    pub fn new(blocks: Vec<Block>, locals: Vec<ValType>, parameters: usize, has_origins: bool) -> Self {
        Self {
            may_spill: locals.len() > MOST_LOCALS / 2,
            blocks,
            locals,
            parameters,
            scratch: [None; 2],
            origins: has_origins.then(Vec::new),
        }
    }

    pub fn finish(mut self, traits: Traits) -> Structured {
        let of_values = self.parameters..self.locals.len();
        let mut ops = match traits.parks.then(|| legacy::split(&mut self)).flatten() {
            Some(handler) => self.nest_in_try(handler, traits),
            None => self.nest(traits, 0),
        };
        ops.pop_if(|last| *last == Op::Plain(opcode::RETURN));
        self.extend_origins(ops.len() + 1);
        let mut origins = self.origins.take().unwrap_or_default();
        if traits.parks {
            parking::assign_locals(&mut ops, &mut self.locals);
        }
        if self.may_spill {
            spill::spill(&mut ops, &mut origins, &mut self.locals, of_values);
        }
        simplify::tidy_locals(&mut ops, &mut origins, self.parameters, self.locals.len());
        let (locals, numbers) = renumber::renumber(&mut ops, &self.locals, self.parameters);
        Structured { locals, ops, origins, numbers }
    }

    /// Gives the instructions up to `len` that have no origin that of the one before them.
    fn extend_origins(&mut self, len: usize) {
        if let Some(origins) = &mut self.origins {
            origins.resize(len, origins.last().map_or_else(Origin::default, |last| Origin { point: NONE, ..*last }));
        }
    }

    /// The blocks as the body of a legacy `try`, and `handler` as its `catch_all`.
    fn nest_in_try(&mut self, handler: Vec<Block>, traits: Traits) -> Vec<Op> {
        let mut ops = vec![Op::Try];
        self.extend_origins(ops.len());
        ops.extend(self.nest(traits, 1));
        if traits.expects_jumps {
            ops.extend([Op::Catch(Tag::Longjmp), Op::Rethrow(0)]);
        }
        ops.push(Op::Plain(opcode::CATCH_ALL));
        self.extend_origins(ops.len());
        self.blocks = handler;
        ops.extend(self.nest(traits, 1));
        ops.push(Op::Plain(opcode::END));
        ops.extend((traits.results > 0).then_some(Op::Plain(opcode::UNREACHABLE)));
        ops
    }

    /// The blocks as structured code, which stands within `depth` scopes.
    fn nest(&mut self, Traits { results, parks, merges_tails, expects_jumps }: Traits, depth: u32) -> Vec<Op> {
        if parks && expects_jumps {
            parking::let_jumps_pass(self);
        }
        switch::expand(self);
        simplify::skip_empty_blocks(self);
        let mut predecessors = self.sort();
        if merges_tails && tail_merging::merge(self, results) {
            simplify::skip_empty_blocks(self);
            predecessors = self.sort();
        }
        let mut nesting = Nesting::new(&predecessors).unwrap_or_else(|| {
            reducible::make_reducible(self);
            predecessors = self.sort();
            Nesting::new(&predecessors).expect("every loop has been given one entry")
        });
        if parks && parking::add_landings(self) {
            predecessors = self.sort();
            nesting = Nesting::new(&predecessors).expect("a landing is no entry of a loop");
        }
        tail_merging::pass_on_stack(self, &predecessors);
        constants::drop_known_writes(self, &predecessors);
        let order = layout::order(self, &predecessors, &nesting);
        let (ops, origins) = structure::structure(self, &order, &nesting, results > 0, depth);
        if let Some(all) = &mut self.origins {
            all.extend(origins);
        }
        ops
    }

    fn add(&mut self, ops: Vec<Op>, exit: Exit) -> u32 {
        self.blocks.push(Block::new(ops, exit));
        self.blocks.len() as u32 - 1
    }

    fn targets(&self, block: u32) -> &[u32] {
        self.blocks[block as usize].exit.targets()
    }

    fn scratch(&mut self, wide: bool) -> u32 {
        *self.scratch[usize::from(wide)].get_or_insert_with(|| {
            self.locals.push(if wide { ValType::I64 } else { ValType::I32 });
            self.locals.len() as u32 - 1
        })
    }

    /// Puts the blocks in reverse postorder, drops the unreachable ones, and returns the predecessors.
    fn sort(&mut self) -> Groups {
        let order = graph::reverse_postorder(self.blocks.len(), 0, |block| self.targets(block));
        let mut numbers = vec![NONE; self.blocks.len()];
        (0..).zip(&order).for_each(|(number, &block)| numbers[block as usize] = number);
        self.blocks = order.iter().map(|&block| std::mem::take(&mut self.blocks[block as usize])).collect();
        for target in self.blocks.iter_mut().flat_map(|block| block.exit.targets_mut()) {
            *target = numbers[*target as usize];
        }
        graph::predecessors(self.blocks.iter().map(|block| block.exit.targets()))
    }
}
