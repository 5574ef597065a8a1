//! Leaves metadata and debug records out of lines of IR.

use std::borrow::Cow;

use super::lexer::{Kind, Language, tokens};
use crate::state::Hiding;

impl Hiding {
    /// What is shown of a line, if anything.
    pub fn apply(self, line: &str) -> Option<Cow<'_, str>> {
        let code = line.trim_ascii_start();
        if code.starts_with("#dbg_") || code.trim_start_matches("tail ").starts_with("call void @llvm.dbg.") {
            return (!self.debug_records).then_some(line.into());
        } else if !self.metadata || !line.contains('!') {
            return Some(line.into());
        } else if line.starts_with('!') {
            return None;
        }
        // An attachment is a name and a node, as in `, !tbaa !5`.
        let all: Vec<_> = tokens(line, Language::Ir).collect();
        let (mut shown, mut from) = (String::new(), 0);
        for pair in all.windows(2) {
            let is_name = pair[0].kind == Kind::Metadata && pair[0].text.starts_with('!') && pair[0].number().is_none();
            if is_name && pair[1].text.starts_with('!') && pair[1].number().is_some() {
                shown += line[from..pair[0].start].trim_end_matches([' ', ',']);
                from = pair[1].range().end;
            }
        }
        Some((shown + &line[from..]).into())
    }
}
