//! Bytes in memory, without the long stretches of zeros between them.

use crate::code::Fixup;

/// Shorter stretches are not worth a run of their own.
const LEAST_GAP: usize = 256;

/// Runs of bytes, each with its offset, in ascending order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Runs(pub Vec<(u32, Vec<u8>)>);

impl Runs {
    /// Adds bytes that lie above all earlier ones.
    pub fn put(&mut self, offset: u32, bytes: &[u8]) {
        match self.0.last_mut() {
            Some((start, run)) if (offset - *start) as usize <= run.len() + LEAST_GAP => {
                run.resize((offset - *start) as usize, 0);
                run.extend_from_slice(bytes);
            }
            _ => self.0.push((offset, bytes.into())),
        }
    }

    /// The run that holds the byte at `offset`, by its index, and where in the run that is.
    pub fn locate(&self, offset: u32) -> (usize, usize) {
        let index = self.0.partition_point(|run| run.0 <= offset) - 1;
        (index, (offset - self.0[index].0) as usize)
    }

    /// A copy with the number of each fixup written in. Each lies within a run.
    pub fn patched(&self, fixups: &[Fixup], mut number: impl FnMut(&Fixup) -> u32) -> Self {
        let mut copy = self.clone();
        for fixup in fixups {
            let (index, at) = self.locate(fixup.offset);
            copy.0[index].1[at..at + 4].copy_from_slice(&number(fixup).to_le_bytes());
        }
        copy
    }
}
