//! The labels of blocks, and what `blockaddress` needs of them after the body has been read.

use rustc_hash::FxHashMap;

use super::{BodyParser, Local};
use crate::text::read::cursor::Cursor;
use crate::text::read::names::Name;
use crate::text::read::parser::BlockReference;
use crate::text::read::{Parsed, error_at};
use crate::{Block, Editor, Type};

#[derive(Clone, Copy)]
enum BlockName {
    Number(u32),
    /// The name is the label at this offset.
    At(u32),
}

/// The name of each block of a function.
#[derive(Default)]
pub(in crate::text::read) struct BlockNames(Vec<(BlockName, Block)>);

impl BlockNames {
    /// Registers the label of each reference with its block.
    pub fn add_labels(&self, source: &[u8], references: &[BlockReference], editor: &mut Editor) -> Parsed<()> {
        let mut blocks = FxHashMap::default();
        for &(name, block) in &self.0 {
            let name = match name {
                BlockName::Number(number) => Some(Name::Number(number)),
                BlockName::At(at) => Cursor { source, pos: at as usize }.label()?,
            };
            blocks.extend(name.map(|name| (name, block)));
        }
        let label = |BlockReference { block: name, label, at, .. }: &BlockReference| match blocks.get(name) {
            Some(&block) => Ok((*label, block)),
            None => error_at(*at, format!("the function has no block `%{name}`")),
        };
        references.iter().map(label).collect::<Parsed<_>>().map(|labels| editor.add_labels(labels))
    }
}

impl<'a> Cursor<'a> {
    /// `name:`, if that is next.
    pub(super) fn label(&mut self) -> Parsed<Option<Name<'a>>> {
        let word = self.peek_word();
        let name = if self.peek() == b'"' {
            self.quoted_name(0)?
        } else if word.is_empty() || self.peek_at(word.len()) != b':' {
            return Ok(None);
        } else if word.iter().all(u8::is_ascii_digit) {
            Name::Number(self.number()?)
        } else {
            self.pos += word.len();
            Name::Text(word.into())
        };
        // The comment that lists predecessors stands far to the right.
        if self.peek() == b':' {
            let padding = self.rest()[1..].as_chunks::<8>().0.iter().take_while(|&chunk| chunk == b"        ").count();
            self.advance(1 + 8 * padding);
            return Ok(Some(name));
        }
        self.expected("`:`")
    }
}

impl BodyParser<'_, '_, '_> {
    /// Starts a block, with its label if it has one.
    pub(super) fn block_start(&mut self) -> Parsed<Block> {
        let at = self.pos;
        let stated = self.label()?;
        let name = self.counter.assign(stated, at)?;
        let earlier = self.scratch.locals.get(&name);
        if let Some(earlier) = earlier {
            self.settle_forward_use(at, &name, earlier, Type::LABEL)?;
        }
        let block = earlier.and_then(|local| local.value.as_block()).unwrap_or_else(|| self.editor.create_block());
        self.editor.append_block(block);
        self.keep_name(block.into(), &name);
        let kept = if let Name::Number(number) = name { BlockName::Number(number) } else { BlockName::At(at as u32) };
        self.blocks.0.push((kept, block));
        self.scratch.locals.insert(&name, Local { value: block.into(), ty: Type::LABEL, is_defined: true });
        Ok(block)
    }
}
