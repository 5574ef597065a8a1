//! Writes bitcode that no LLVM would, from blocks of unabbreviated records.

pub enum Entry {
    Block(u64, Vec<Entry>),
    /// The code, and then the fields.
    Record(Vec<u64>),
}

pub fn block(id: u64, records: &[&[u64]]) -> Entry {
    Entry::Block(id, records.iter().map(|record| Entry::Record(record.to_vec())).collect())
}

/// A file by `LLVM99.1` that has a module of these entries, and the string table `f`.
pub fn file(module: Vec<Entry>) -> Vec<u8> {
    let mut writer = Writer(Vec::new());
    b"BC\xc0\xde".iter().for_each(|&byte| writer.fixed(byte.into(), 8));
    let producer: Vec<u64> = b"\x01LLVM99.1".map(u64::from).into();
    writer.entry(&block(13, &[&producer]));
    writer.entry(&Entry::Block(8, module));
    // The table is a blob, which takes an abbreviation: a literal code of 1, and the blob.
    writer.block(23, 3, |writer| {
        for (value, width) in [(2, 3), (2, 5), (1, 1), (1, 8), (0, 1), (5, 3), (4, 3), (1, 6)] {
            writer.fixed(value, width);
        }
        writer.align();
        writer.fixed(b'f'.into(), 32);
    });
    writer.0.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect()
}

struct Writer(Vec<bool>);

impl Writer {
    fn fixed(&mut self, value: u64, width: u32) {
        self.0.extend((0..width).map(|bit| value >> bit & 1 != 0));
    }

    fn variable(&mut self, value: u64, width: u32) {
        let rest = value >> (width - 1);
        self.fixed(value, width - 1);
        self.0.push(rest != 0);
        if rest != 0 {
            self.variable(rest, width);
        }
    }

    fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(32), false);
    }

    /// A block whose entries start with `width` bits, inside one where they start with two.
    fn block(&mut self, id: u64, width: u32, fill: impl FnOnce(&mut Self)) {
        let mut inside = Self(Vec::new());
        fill(&mut inside);
        inside.fixed(0, width);
        inside.align();
        self.fixed(1, 2);
        self.variable(id, 8);
        self.variable(width.into(), 4);
        self.align();
        self.fixed(inside.0.len() as u64 / 32, 32);
        self.0.extend(inside.0);
    }

    fn entry(&mut self, entry: &Entry) {
        match entry {
            Entry::Block(id, entries) => self.block(*id, 2, |inside| entries.iter().for_each(|it| inside.entry(it))),
            Entry::Record(numbers) => {
                self.fixed(3, 2);
                let head = [numbers[0], numbers.len() as u64 - 1];
                head.iter().chain(&numbers[1..]).for_each(|&number| self.variable(number, 6));
            }
        }
    }
}
