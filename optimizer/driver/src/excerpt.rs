//! A place in a source as the user sees it: `file:line:column`, and the line itself.

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

/// How many bytes of a line are shown before and after the place. One line of IR can run to megabytes.
const CONTEXT: usize = 60;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A place in a source, with the text around it.
#[derive(Debug)]
pub(crate) struct Excerpt {
    pub file: String,
    line: Option<Line>,
}

#[derive(Debug)]
struct Line {
    number: usize,
    text: String,
    /// The bytes of `text` to underline.
    span: std::ops::Range<usize>,
}

impl Excerpt {
    /// A file as a whole.
    pub(crate) fn file(file: &str) -> Self {
        Self { file: file.to_owned(), line: None }
    }

    /// Byte `offset` of `source`, which need not be UTF-8.
    pub(crate) fn new(file: &str, source: &[u8], offset: usize) -> Self {
        // An error at the very end belongs to the last line that has anything on it.
        let offset = if offset < source.len() { offset } else { source.trim_ascii_end().len() };
        let (before, after) = source.split_at(offset);
        let before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
        let number = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let before = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
        let after = String::from_utf8_lossy(after.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default());

        let start = before.ceil_char_boundary(before.len().saturating_sub(CONTEXT));
        let shown_after = &after[..after.floor_char_boundary(2 * CONTEXT - (before.len() - start))];
        // The renderer counts the column in this text, so what is cut off leaves blanks, which it then elides.
        let lead = " ".repeat(before[..start].chars().count()) + &before[start..];
        let ends_word = |c: char| c.is_whitespace() || ",()[]{}<>".contains(c);
        let span = lead.len()..lead.len() + shown_after.find(ends_word).unwrap_or(shown_after.len());
        let text = lead + shown_after + if shown_after.len() < after.len() { "..." } else { "" };
        Self { line: Some(Line { number, text, span }), ..Self::file(file) }
    }

    /// The line, and the column in characters, both from 1.
    pub(crate) fn line_and_column(&self) -> Option<(usize, usize)> {
        let Line { number, text, span } = self.line.as_ref()?;
        Some((*number, text[..span.start].chars().count() + 1))
    }

    pub(crate) fn add_to<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        let Some(Line { number, text, span }) = &self.line else { return group.element(Origin::path(&self.file)) };
        let snippet = Snippet::source(text).path(&self.file).line_start(*number);
        group.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())))
    }
}

pub(crate) fn render(groups: &[Group<'_>], color: bool) -> String {
    if color { Renderer::styled() } else { Renderer::plain() }.render(groups) + "\n"
}

#[cfg(test)]
mod tests {
    use annotate_snippets::Level;

    use super::*;

    fn render(source: &[u8], offset: usize) -> String {
        let excerpt = Excerpt::new("x.ll", source, offset);
        Renderer::plain().render(&[excerpt.add_to(Group::with_title(Level::ERROR.primary_title("wrong")))])
    }

    #[test]
    fn columns_count_characters_after_the_byte_order_mark() {
        let shown = render("\u{feff}é bad, x".as_bytes(), 6);
        assert_eq!(shown, "error: wrong\n --> x.ll:1:3\n  |\n1 | é bad, x\n  |   ^^^");
        assert!(render(b"one\r\n\xff bad\r\n", 7).contains("x.ll:2:3"));
    }

    #[test]
    fn the_end_of_the_text_is_on_its_last_line() {
        assert!(render(b"a\nbc\n\n", 6).contains("x.ll:2:3"));
        assert!(render(b"", 0).contains("x.ll:1:1"));
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let shown = render(format!("{0} bad {0}", "é".repeat(100_000)).as_bytes(), 200_001);
        assert!(shown.len() < 600 && shown.contains("x.ll:1:100002") && shown.contains("é bad é"), "{shown}");
    }

    #[test]
    fn any_offset_in_any_bytes_can_be_shown() {
        let source = ["\u{feff}\t倍 é\r\n\n\x1b\0\r".as_bytes(), &[0xe5; 70], "倍\t".repeat(70).as_bytes()].concat();
        (0..=source.len() + 1).for_each(|offset| assert!(render(&source, offset).contains("x.ll:")));
    }
}
