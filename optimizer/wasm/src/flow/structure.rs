//! Wraps the ordered blocks in `block`, `loop`, `if` and `else`.
//!
//! Each block that is branched to from above gets a scope that ends just before it and begins at the first such
//! branch, or earlier if it must enclose other scopes. A scope that begins right at a two-way branch becomes an `if`,
//! and the next scope around that its `else`. Two linear passes, without recursion.

use super::Flow;
use crate::code::{Catch, Exit, Handlers, Op, Test, opcode};
use crate::debug::Origin;
use crate::graph::{NONE, Nesting};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Block,
    Loop,
    If,
    /// Shares the `if` that begins at the same place, and goes on from where that ends.
    Else,
}

/// The positions `start..end` of the order.
#[derive(Clone, Copy)]
struct Scope {
    shape: Shape,
    start: u32,
    end: u32,
    /// The next scope inward that begins at the same position.
    inner: u32,
}

struct Structurer<'a> {
    flow: &'a Flow,
    order: &'a [u32],
    has_results: bool,
    /// The number of scopes around all blocks.
    base_depth: u32,
    position: Vec<u32>,
    scopes: Vec<Scope>,
    /// The outermost scope that begins at each position.
    outermost: Vec<u32>,
    /// For each block, the depth of the scope that a forward and a backward branch to it name.
    labels: Vec<[u32; 2]>,
    open: Vec<Scope>,
    ops: Vec<Op>,
    origins: Vec<Origin>,
}

pub(super) fn structure(
    flow: &Flow,
    order: &[u32],
    nesting: &Nesting,
    has_results: bool,
    base_depth: u32,
) -> (Vec<Op>, Vec<Origin>) {
    let mut position = vec![0; order.len()];
    (0..).zip(order).for_each(|(at, &block)| position[block as usize] = at);
    let mut structurer = Structurer {
        flow,
        order,
        has_results,
        base_depth,
        position,
        scopes: Vec::new(),
        outermost: vec![NONE; order.len()],
        labels: vec![[0; 2]; order.len()],
        open: Vec::new(),
        ops: Vec::with_capacity(flow.blocks.iter().map(|block| block.ops.len() + 4).sum()),
        origins: Vec::new(),
    };
    structurer.find_scopes(nesting);
    (0..order.len() as u32).for_each(|at| structurer.write_block(at));
    structurer.close_scopes(order.len() as u32);
    structurer.end_exit(order.len() as u32);
    (structurer.ops, structurer.origins)
}

impl<'a> Structurer<'a> {
    fn block_at(&self, at: u32) -> &'a super::Block {
        &self.flow.blocks[self.order[at as usize] as usize]
    }

    /// Whether going to the block is the same as branching out of the function's body. Spilling adds code to returns.
    fn only_returns(&self, block: u32) -> bool {
        let block = &self.flow.blocks[block as usize];
        block.ops.is_empty() && block.exit == Exit::Return && !self.flow.may_spill
    }

    fn find_scopes(&mut self, nesting: &Nesting) {
        let count = self.order.len();
        // For each position: the first that branches to it from above, and how many edges arrive from above.
        let mut arrivals = vec![(NONE, 0); count + 1];
        let mut loops: Vec<u32> = Vec::new();
        let mut finished: Vec<Scope> = Vec::new();
        for at in 0..=count as u32 {
            let block = self.order.get(at as usize).copied();
            let around = block.map_or(NONE, |block| nesting.loop_around(block));
            while let Some(header) = loops.pop_if(|header| *header != around) {
                let start = self.position[header as usize];
                while finished.pop_if(|scope| scope.start >= start).is_some() {}
                finished.push(self.add_scope(Shape::Loop, start, at));
            }
            let Some(block) = block else { break };
            if arrivals[at as usize].0 != NONE {
                let scope = self.enclose(arrivals[at as usize].0, at, &mut finished, &arrivals);
                finished.push(scope);
            }
            loops.extend(nesting.is_header(block).then_some(block));
            let exit = &self.block_at(at).exit;
            for &target in exit.targets() {
                let to = self.position[target as usize];
                if to > at {
                    let falls = to == at + 1
                        && match exit {
                            Exit::Table(_) => false,
                            Exit::Try(handlers) => target == handlers.targets[0],
                            _ => true,
                        };
                    let (first, edges) = &mut arrivals[to as usize];
                    *edges += 1;
                    if !falls && !self.only_returns(target) {
                        *first = at.min(*first);
                    }
                }
            }
        }
    }

    /// Makes the scope for branches from `start` and later to `end`. `finished` holds the scopes not yet in another.
    fn enclose(&mut self, mut start: u32, end: u32, finished: &mut Vec<Scope>, arrivals: &[(u32, u32)]) -> Scope {
        loop {
            while let Some(scope) = finished.pop_if(|scope| scope.end > start) {
                start = start.min(scope.start);
            }
            let block = self.block_at(start);
            let shape = match (self.scopes.get(self.outermost[start as usize] as usize), &block.exit) {
                (None, Exit::Branch(_, targets)) if targets.contains(&self.order[start as usize + 1]) => Shape::If,
                (Some(inner), _) if inner.shape == Shape::If && arrivals[inner.end as usize].1 == 1 => Shape::Else,
                _ => Shape::Block,
            };
            // A `block` would hide the value that arrives on the stack, so it begins before that value's scope.
            if shape != Shape::Block || block.input.is_none() {
                return self.add_scope(shape, start, end);
            }
            start -= 1;
        }
    }

    fn add_scope(&mut self, shape: Shape, start: u32, end: u32) -> Scope {
        let inner = std::mem::replace(&mut self.outermost[start as usize], self.scopes.len() as u32);
        let scope = Scope { shape, start, end, inner };
        self.scopes.push(scope);
        scope
    }

    fn open_scope(&mut self, scope: Scope) {
        self.open.push(scope);
        let backward = scope.shape == Shape::Loop;
        let target = self.order[if backward { scope.start } else { scope.end } as usize];
        self.labels[target as usize][usize::from(backward)] = self.open.len() as u32;
        self.ops.push(match scope.shape {
            Shape::Loop => Op::Loop,
            Shape::Block => Op::Block(self.block_at(scope.end).input),
            Shape::If | Shape::Else => Op::If(self.block_at(scope.end).input),
        });
    }

    fn close_scopes(&mut self, at: u32) {
        while let Some(scope) = self.open.pop_if(|scope| scope.end == at) {
            self.ops.push(Op::Plain(opcode::END));
            // No loop falls into a block that takes a value, but validation does not know that.
            let is_last_loop = self.open.last().is_none_or(|outer| outer.shape != Shape::Loop || outer.end != at);
            if scope.shape == Shape::Loop && is_last_loop && self.needs_value(self.fallthrough(at - 1)) {
                self.ops.push(Op::Plain(opcode::UNREACHABLE));
            }
        }
        if self.else_position() == Some(at) {
            self.ops.push(Op::Plain(opcode::ELSE));
        }
    }

    fn needs_value(&self, block: Option<u32>) -> bool {
        block.map_or(self.has_results, |block| self.flow.blocks[block as usize].input.is_some())
    }

    /// Where the innermost open scope has its `else`.
    fn else_position(&self) -> Option<u32> {
        self.open.last().filter(|scope| scope.shape == Shape::Else).map(|scope| self.scopes[scope.inner as usize].end)
    }

    /// The block that control reaches by running off the end of position `at`.
    fn fallthrough(&self, at: u32) -> Option<u32> {
        let next = match self.open.iter().rfind(|scope| scope.end != at + 1) {
            Some(scope) if scope.shape == Shape::Else && self.scopes[scope.inner as usize].end == at + 1 => scope.end,
            _ => at + 1,
        };
        self.order.get(next as usize).copied()
    }

    /// Counts what has no origin yet to the exit of the block before position `at`.
    fn end_exit(&mut self, at: u32) {
        if self.flow.origins.is_some() && at > 0 {
            self.origins.resize(self.ops.len(), self.block_at(at - 1).origins.exit());
        }
    }

    fn write_block(&mut self, at: u32) {
        self.close_scopes(at);
        self.end_exit(at);
        let mut next = self.scopes.get(self.outermost[at as usize] as usize).copied();
        while let Some(scope) = next.filter(|scope| matches!(scope.shape, Shape::Block | Shape::Loop)) {
            self.open_scope(scope);
            next = self.scopes.get(scope.inner as usize).copied();
        }
        let block = self.block_at(at);
        if let Exit::Try(handlers) = &block.exit {
            self.open_try(at, handlers);
        }
        if self.flow.origins.is_some() {
            self.origins.resize(self.ops.len(), block.origins.get(0));
            self.origins.extend((0..block.ops.len()).map(|index| block.origins.get(index)));
        }
        self.ops.extend_from_slice(&block.ops);
        match (&block.exit, next) {
            (&Exit::Branch(test, [_, otherwise]), Some(scope)) => {
                test.negated_if(otherwise == self.order[at as usize + 1]).write(&mut self.ops);
                self.open_scope(scope);
            }
            (&Exit::Branch(test, targets), None) => self.write_branch(at, test, targets),
            (&Exit::Jump(target), _) => self.write_jump(at, target),
            (Exit::Try(handlers), _) => self.close_try(at, handlers),
            (Exit::Table(targets), _) => {
                self.ops.push(Op::BrTable(targets.len() as u32 - 1));
                for &target in targets {
                    self.ops.push(Op::Label(self.depth(at, target)));
                }
            }
            (Exit::Return, _) if self.ops.last() == Some(&Op::Plain(opcode::RETURN)) => {}
            (Exit::Return, _) => self.ops.push(Op::Plain(opcode::RETURN)),
            (Exit::Rethrow, _) => self.ops.push(Op::Rethrow(self.open.len() as u32)),
            (Exit::Unreachable, _) if block.ops.last() == Some(&Op::Plain(opcode::UNREACHABLE)) => {}
            (Exit::Unreachable, _) => self.ops.push(Op::Plain(opcode::UNREACHABLE)),
            (Exit::Switch(_), _) => unreachable!("switches have been expanded"),
        }
    }

    fn open_try(&mut self, at: u32, handlers: &Handlers) {
        if handlers.is_legacy {
            return self.ops.push(Op::Try);
        }
        self.ops.push(Op::TryTable(handlers.catches.len() as u32));
        for (catch, target) in handlers.clauses() {
            self.ops.push(Op::Clause(catch, self.depth(at, target)));
        }
    }

    fn close_try(&mut self, at: u32, handlers: &Handlers) {
        for (catch, target) in handlers.clauses().filter(|_| handlers.is_legacy) {
            let clause = if let Catch::Tag(tag) = catch { Op::Catch(tag) } else { Op::Plain(opcode::CATCH_ALL) };
            self.ops.extend([clause, Op::Br(self.depth(at, target) + 1)]);
        }
        self.ops.push(Op::Plain(opcode::END));
        self.write_jump(at, handlers.targets[0]);
    }

    fn depth(&self, at: u32, target: u32) -> u32 {
        let backward = self.position[target as usize] <= at;
        match self.labels[target as usize][usize::from(backward)] {
            // A block that only returns has no scope.
            0 => self.open.len() as u32 + self.base_depth,
            label => self.open.len() as u32 - label,
        }
    }

    fn write_branch(&mut self, at: u32, test: Test, [then, otherwise]: [u32; 2]) {
        let falls_to = self.fallthrough(at);
        let exchange = falls_to == Some(then) || falls_to != Some(otherwise) && test.needs_eqz();
        let (taken, rest) = if exchange { (otherwise, then) } else { (then, otherwise) };
        test.negated_if(exchange).write(&mut self.ops);
        self.ops.push(Op::BrIf(self.depth(at, taken)));
        self.write_jump(at, rest);
    }

    fn write_jump(&mut self, at: u32, target: u32) {
        if self.fallthrough(at) != Some(target) {
            let op = if self.only_returns(target) { Op::Plain(opcode::RETURN) } else { Op::Br(self.depth(at, target)) };
            self.ops.push(op);
        }
    }
}
