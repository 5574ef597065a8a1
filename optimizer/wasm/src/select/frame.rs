//! The frame on the shadow stack, which grows downward and keeps a 16-byte alignment.

use cranelift_entity::EntityRef;
use llathe_ir::{Align, AttrKind, Block, Inst, Intrinsic, Op as IrOp, Type};

use super::shrink_wrap::{self, Wrap, Wrapping};
use super::stack_coloring::{self, Slot};
use super::{Address, Selected, Selector};
use crate::ValType::I32;
use crate::code::{Op, opcode};
use crate::ssa::{Kind, Val};
use crate::{Error, debug};

const STACK_ALIGN: i64 = 16;

#[derive(Default)]
pub(super) struct Frame {
    /// The lowest address of the fixed part, if the function uses the stack.
    pub pointer: Option<Val>,
    /// The stack pointer to put back on return, if it is moved.
    saved: Option<Val>,
    /// Where it is moved, if that is not for the whole function.
    wrap: Option<Wrap>,
    pub described: Option<debug::Frame>,
}

/// What a function does with the stack.
#[derive(Default)]
struct Needs {
    slots: Vec<Slot>,
    /// Whether it moves or reads the stack pointer beyond its fixed frame.
    dynamic: bool,
    /// The blocks that call a function, in reverse postorder.
    calls: Vec<Block>,
}

impl Selector<'_> {
    fn stack_needs(&self) -> Needs {
        let f = self.f;
        let mut needs = Needs::default();
        let has_bulk_memory = self.module.features.has(opcode::MEMORY_COPY);
        for inst in self.cfg.reverse_postorder().iter().flat_map(|&block| f.block_insts(block)) {
            match f.op(inst) {
                IrOp::Alloca { .. } if self.local_type(inst.into()).is_some() => {}
                IrOp::Alloca { .. }
                    if f.is_static_alloca(inst)
                        && f.users(inst).all(|user| f.intrinsic(user).is_some_and(Intrinsic::is_lifetime_marker)) => {}
                IrOp::Alloca { align, .. } if f.is_static_alloca(inst) => {
                    // Distinct objects have distinct addresses, even empty ones.
                    needs.slots.push(Slot {
                        inst,
                        size: f.alloca_size(inst).unwrap_or(u64::MAX).max(1),
                        align,
                        offset: 0,
                    });
                }
                IrOp::Alloca { .. } => needs.dynamic = true,
                IrOp::Call(_) => match f.intrinsic(inst) {
                    Some(Intrinsic::StackSave | Intrinsic::StackRestore | Intrinsic::FrameAddress) => {
                        needs.dynamic = true
                    }
                    Some(intrinsic) if has_bulk_memory || !intrinsic.is_transfer() && !intrinsic.is_fill() => {}
                    _ if needs.calls.last() == Some(&f.block_of(inst)) => {}
                    _ => needs.calls.push(f.block_of(inst)),
                },
                _ => {}
            }
        }
        needs
    }

    /// Lays out the fixed allocas and makes room for them.
    pub(super) fn open_frame(&mut self) -> Result<(), Error> {
        let Needs { mut slots, dynamic, calls } = self.stack_needs();
        if slots.is_empty() && !dynamic {
            return Ok(());
        }
        let size = stack_coloring::lay_out(self.f, self.cfg, &mut slots, self.legalized.canary)
            .and_then(|size| size.checked_next_multiple_of(STACK_ALIGN as u64));
        let Some(size) = size.and_then(|size| i32::try_from(size).ok()) else {
            let largest = slots.iter().max_by_key(|slot| slot.size).map(|slot| self.f.pos(slot.inst));
            return Err(Error::new("the frame is larger than 2 GiB").at(largest.unwrap_or_default()));
        };
        let top = self.emit(Kind::Read, Op::GET_STACK_POINTER, Some(I32), &[]);
        let lowered = self.add_number(top, (-size).into());
        let align = slots.iter().map(|slot| slot.align).max().unwrap_or_default();
        let pointer = if align.bytes() > STACK_ALIGN as u64 { self.align_down(lowered, align) } else { lowered };
        self.frame.pointer = Some(pointer);
        let described_top = (pointer == lowered).then_some((top, size as u32));
        let wrapping = match () {
            () if dynamic => Wrapping::Whole,
            () if calls.is_empty() => Wrapping::Nowhere,
            () if self.f.has_attr(AttrKind::OptNone) => Wrapping::Whole,
            () => shrink_wrap::wrap(self.f, self.cfg, slots.iter().map(|slot| slot.inst), &calls),
        };
        let is_leaf = matches!(wrapping, Wrapping::Nowhere);
        self.frame.described = Some(debug::Frame { pointer, top: described_top, is_leaf });
        self.frame.saved = (!is_leaf).then_some(top);
        match wrapping {
            Wrapping::Nowhere => {}
            Wrapping::Part(wrap) => self.frame.wrap = Some(wrap),
            Wrapping::Whole => _ = self.emit(Kind::Write, Op::SET_STACK_POINTER, None, &[pointer]),
        }
        for slot in slots {
            self.results[slot.inst.index()] =
                self.at_address(Address { offset: slot.offset as u32, ..Address::plain(pointer) });
        }
        Ok(())
    }

    /// Lowers the stack pointer, if this block is where a shrink-wrapped frame begins.
    pub(super) fn enter_block(&mut self, block: Block) {
        if let Some(pointer) =
            self.frame.pointer.filter(|_| self.frame.wrap.as_ref().is_some_and(|it| it.opening == block))
        {
            self.emit(Kind::Write, Op::SET_STACK_POINTER, None, &[pointer]);
        }
    }

    /// Puts the stack pointer back as the block ends, if it has to be. `returns` says whether the function ends too.
    pub(super) fn close_frame(&mut self, returns: bool) {
        let block = self.cfg.reverse_postorder()[self.block as usize];
        let closes = self.frame.wrap.as_ref().map_or(returns, |wrap| wrap.closings.contains(block));
        if let Some(saved) = self.frame.saved.filter(|_| closes) {
            self.emit(Kind::Write, Op::SET_STACK_POINTER, None, &[saved]);
        }
    }

    fn align_down(&mut self, address: Val, align: Align) -> Val {
        let mask = self.number(-(align.bytes() as i64).max(STACK_ALIGN), false);
        self.pure(opcode::AND.0, &[address, mask])
    }

    /// A fixed alloca has its address already; any other moves the stack pointer.
    pub(super) fn select_alloca(&mut self, inst: Inst, allocated: Type, align: Align) -> Option<Selected> {
        if self.local_type(inst.into()).is_some() {
            return self.check_local(inst, allocated);
        } else if self.f.is_static_alloca(inst) {
            return None;
        }
        let Some(each) = self.cx.alloc_size(allocated) else {
            return Some(self.fail(Type::PTR, "the type of this `alloca` has no fixed size"));
        };
        let mut size = self.count(self.f.operand(inst, 0));
        if let Some(count) = self.as_number(size) {
            size = self.number(count.wrapping_mul(each as i64), false);
        } else if each != 1 {
            let each = self.number(each as i64, false);
            size = self.pure(opcode::MUL.0, &[size, each]);
        }
        let top = self.emit(Kind::Read, Op::GET_STACK_POINTER, Some(I32), &[]);
        let lowered = self.pure(opcode::SUB.0, &[top, size]);
        let pointer = self.align_down(lowered, align);
        self.emit(Kind::Write, Op::SET_STACK_POINTER, None, &[pointer]);
        Some(Selected::plain(pointer))
    }
}
