//! Interns the words and the names of fields that debug information has in text.

use rustc_hash::FxHashMap;

use crate::bitcode::format::layouts::Layout;
use crate::bitcode::format::words::Vocabulary;
use crate::{Context, MdOperand, Symbol};

/// The words and the names of fields that have been interned before.
#[derive(Default)]
pub(super) struct Words {
    words: FxHashMap<(Vocabulary, u64), MdOperand>,
    /// By the code of the record.
    field_names: Vec<Vec<Symbol>>,
}

impl Words {
    #[inline]
    pub fn word(&mut self, cx: &Context, vocabulary: Vocabulary, number: u64) -> MdOperand {
        if vocabulary == Vocabulary::Number {
            return MdOperand::Int(number);
        }
        let spell = || vocabulary.spell(number).map_or(MdOperand::Int(number), |word| MdOperand::Word(cx.symbol(word)));
        *self.words.entry((vocabulary, number)).or_insert_with(spell)
    }

    /// The name of field `index` of the `layout` that records of `code` have.
    #[inline]
    pub fn field_name(&mut self, cx: &Context, code: u64, layout: &Layout, index: usize) -> Symbol {
        let code = code as usize;
        if let Some(&name) = self.field_names.get(code).and_then(|names| names.get(index)) {
            return name;
        }
        self.field_names.resize(self.field_names.len().max(code + 1), Vec::new());
        self.field_names[code] = layout.fields.iter().map(|field| cx.symbol(field.name)).collect();
        self.field_names[code][index]
    }
}
