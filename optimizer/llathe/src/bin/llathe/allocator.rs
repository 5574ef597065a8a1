//! mimalloc, behind a short stack of freed blocks for each size and thread.
//!
//! Passes make and drop small tables all the time. mimalloc hands out the rest of a page before it reuses what was just
//! freed, so each table would start in memory that has left the processor's cache. Reusing the latest block saves about
//! 4% of a compile's CPU time.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr;

use mimalloc::MiMalloc;

/// The alignment of every block that is kept, and the least size.
const GRAIN: usize = 16;
const LARGEST: usize = 16 << 10;
/// Sizes go in steps of a grain up to eight, and then in four steps to each doubling, as mimalloc's own do.
const CLASSES: usize = 8 + 4 * (LARGEST / (8 * GRAIN)).ilog2() as usize;
const DEPTH: usize = 32;

/// Freed blocks of one class. Each starts with a pointer to the next.
struct Stack {
    top: Cell<*mut u8>,
    len: Cell<usize>,
}

thread_local! {
    // It has no destructor, so it can be used while its thread ends. What it then holds is lost.
    static STACKS: [Stack; CLASSES] =
        const { [const { Stack { top: Cell::new(ptr::null_mut()), len: Cell::new(0) } }; CLASSES] };
}

/// The index of the class that serves `layout`, and the layout of its blocks.
#[inline(always)]
fn class_of(layout: Layout) -> Option<(usize, Layout)> {
    let last = layout.size().wrapping_sub(1);
    if last >= LARGEST || layout.align() > GRAIN {
        return None;
    }
    let shift = (last | (4 * GRAIN)).ilog2() - 2;
    let (steps, doublings) = (last >> shift, (shift - GRAIN.ilog2()) as usize);
    Some((4 * doublings + steps, Layout::from_size_align((steps + 1) << shift, GRAIN).ok()?))
}

pub struct Recycling;

// SAFETY: a block of a class is always taken from and given to mimalloc with the layout of that class, which is at least
// as large and as aligned as the one asked for, and has room for a pointer. A block on a stack belongs to nobody else.
unsafe impl GlobalAlloc for Recycling {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((class, rounded)) = class_of(layout) else { return unsafe { MiMalloc.alloc(layout) } };
        STACKS.with(|stacks| {
            let Stack { top, len } = &stacks[class];
            if len.get() == 0 {
                return unsafe { MiMalloc.alloc(rounded) };
            }
            len.set(len.get() - 1);
            top.replace(unsafe { top.get().cast::<*mut u8>().read() })
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((class, rounded)) = class_of(layout) else { return unsafe { MiMalloc.dealloc(block, layout) } };
        STACKS.with(|stacks| {
            let Stack { top, len } = &stacks[class];
            if len.get() == DEPTH {
                return unsafe { MiMalloc.dealloc(block, rounded) };
            }
            len.set(len.get() + 1);
            unsafe { block.cast::<*mut u8>().write(top.replace(block)) };
        });
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if class_of(layout).is_none() {
            return unsafe { MiMalloc.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (class_of(layout), class_of(wanted)) {
            (None, None) => unsafe { MiMalloc.realloc(block, layout, size) },
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(wanted);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_has_one_size_that_holds_all_of_its_requests() {
        let mut sizes = [None; CLASSES];
        for size in 1..=LARGEST {
            let (class, rounded) = class_of(Layout::from_size_align(size, 1).unwrap()).unwrap();
            assert!(rounded.size() >= size.max(size_of::<*mut u8>()) && rounded.size() <= size + GRAIN.max(size / 4));
            assert_eq!(*sizes[class].get_or_insert(rounded.size()), rounded.size());
        }
        assert!(sizes.iter().all(Option::is_some));
        for (size, align) in [(LARGEST + 1, 1), (64, 2 * GRAIN)] {
            assert_eq!(class_of(Layout::from_size_align(size, align).unwrap()), None);
        }
    }

    #[test]
    fn a_reused_block_is_zeroed_and_a_resized_one_keeps_its_bytes() {
        drop(std::hint::black_box(vec![0xffu8; 100]));
        assert_eq!(std::hint::black_box(vec![0u8; 100]), [0; 100]);
        let mut numbers = Vec::new();
        (0..LARGEST).for_each(|number| numbers.push(number));
        numbers.truncate(10);
        numbers.shrink_to_fit();
        assert!(numbers.into_iter().eq(0..10));
    }
}
