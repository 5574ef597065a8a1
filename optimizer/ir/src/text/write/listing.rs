//! The text of each value and instruction of one function, for reports that quote many of them.

use rustc_hash::FxHashMap;

use super::instructions::BodyPrinter;
use super::{excerpt, uses};
use crate::{Block, Function, Inst, Value};

/// How a function's parts are written. Making it takes time in proportion to the size of the function.
pub struct Listing {
    text: String,
    /// Where the name of each value starts, where it ends, and where the instruction after it ends.
    spans: FxHashMap<Value, [usize; 3]>,
}

impl Listing {
    /// The listing of a function as it is now.
    pub fn new(function: Function<'_>) -> Self {
        let mut spans = FxHashMap::default();
        let text = excerpt(function.cx, uses::of_body(function), |printer| {
            let mut printer = BodyPrinter::new(printer, function);
            let blocks = function.blocks().map(Value::from);
            for value in function.params().chain(blocks).chain(function.insts().map(Value::from)) {
                let start = printer.out.len();
                printer.value(value);
                let middle = printer.out.len();
                value.as_inst().into_iter().for_each(|inst| printer.instruction(inst));
                spans.insert(value, [start, middle, printer.out.len()]);
            }
        });
        Self { text, spans }
    }

    /// A parameter, block or result as an operand, such as `%sum`. Any other value gives the empty string.
    pub fn value(&self, value: Value) -> &str {
        self.spans.get(&value).map_or("", |span| &self.text[span[0]..span[1]])
    }

    /// The name or number of a block, without the `%`.
    pub fn label(&self, block: Block) -> &str {
        self.value(block.into()).trim_start_matches('%')
    }

    /// An instruction, such as `%sum = add i32 %x, 1`.
    pub fn inst(&self, inst: Inst) -> &str {
        self.spans.get(&inst.into()).map_or("", |span| &self.text[span[1]..span[2]])
    }
}
