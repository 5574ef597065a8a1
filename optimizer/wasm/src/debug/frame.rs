//! How a debugger finds the frame. No local is set aside for that, so it has to go by what the code keeps anyway.

use super::Code;
use crate::code::Op;
use crate::ssa::Val;

/// The fixed part of a function's frame.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// Its lowest address.
    pub pointer: Val,
    /// The stack pointer on entry with its distance from `pointer`, unless an alignment comes between.
    pub top: Option<(Val, u32)>,
    /// Whether the function leaves the stack pointer as it is.
    pub is_leaf: bool,
}

/// What holds an address in the frame from the prologue to the end.
#[derive(Clone, Copy)]
pub(crate) enum FrameBase {
    Local(u32),
    StackPointer,
}

impl Frame {
    pub fn values(&self) -> impl Iterator<Item = Val> {
        self.anchors().map(|(value, _)| value)
    }

    /// The values that lead to the frame, each with how far it lies above the frame's start.
    pub fn anchors(&self) -> impl Iterator<Item = (Val, u32)> {
        [(self.pointer, 0)].into_iter().chain(self.top)
    }

    /// The base, with how far it lies above the frame's start.
    pub(super) fn base(self, code: &Code) -> Option<(FrameBase, u32)> {
        let own_local = |(value, distance)| {
            let local = code.local(code.contents.local(value)?)?;
            let writes = code.ops.iter().filter(|op| matches!(**op, Op::Set(it) | Op::Tee(it) if it == local));
            (writes.count() == 1).then_some((FrameBase::Local(local), distance))
        };
        let top = self.top.filter(|_| self.is_leaf && code.ops.contains(&Op::GET_STACK_POINTER));
        self.anchors().find_map(own_local).or(top.map(|(_, distance)| (FrameBase::StackPointer, distance)))
    }
}

impl Code<'_> {
    /// The final number of a local, if it is still one.
    pub(super) fn local(&self, local: u32) -> Option<u32> {
        Some(self.numbers[local as usize]).filter(|&number| number != crate::graph::NONE)
    }
}
