//! Errors and notes as the user sees them: a message, `file:line:column` and the line itself.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Host, Status, Stream};

/// How many bytes of a line are shown before and after the place. One line of IR can run to megabytes.
const CONTEXT: usize = 60;
/// How many characters of a message are shown; it may quote a name of any length.
const LONGEST_MESSAGE: usize = 2000;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A place in an input, with the text around it.
pub(crate) struct Place {
    file: String,
    excerpt: Option<Excerpt>,
}

struct Excerpt {
    line: usize,
    text: String,
    /// The bytes of `text` to underline.
    span: std::ops::Range<usize>,
}

impl Place {
    /// A file as a whole.
    pub(crate) fn file(file: &str) -> Self {
        Self { file: file.to_owned(), excerpt: None }
    }

    /// Byte `offset` of `source`, which need not be UTF-8.
    pub(crate) fn new(file: &str, source: &[u8], offset: usize) -> Self {
        // An error at the very end belongs to the last line that has anything on it.
        let offset = if offset < source.len() { offset } else { source.trim_ascii_end().len() };
        let (before, after) = source.split_at(offset);
        let before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let before = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
        let after = String::from_utf8_lossy(after.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default());

        let start = before.ceil_char_boundary(before.len().saturating_sub(CONTEXT));
        let shown_after = &after[..after.floor_char_boundary(2 * CONTEXT - (before.len() - start))];
        // The renderer counts the column in this text, so what is cut off leaves blanks, which it then elides.
        let lead = " ".repeat(before[..start].chars().count()) + &before[start..];
        let ends_word = |c: char| c.is_whitespace() || ",()[]{}<>".contains(c);
        let span = lead.len()..lead.len() + shown_after.find(ends_word).unwrap_or(shown_after.len());
        let text = lead + shown_after + if shown_after.len() < after.len() { "..." } else { "" };
        Self { excerpt: Some(Excerpt { line, text, span }), ..Self::file(file) }
    }

    fn add_to<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        let Some(Excerpt { line, text, span }) = &self.excerpt else { return group.element(Origin::path(&self.file)) };
        let snippet = Snippet::source(text).path(&self.file).line_start(*line);
        group.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())))
    }
}

/// Why a command failed.
pub struct Diagnostic(Box<Parts>);

struct Parts {
    status: Status,
    message: String,
    place: Option<Place>,
    related: Option<(&'static str, Place)>,
    note: Option<String>,
    help: Option<&'static str>,
}

impl Diagnostic {
    /// Bad input, or a file that cannot be read or written.
    pub(crate) fn failure(message: impl ToString) -> Self {
        let mut message = message.to_string();
        if let Some((end, _)) = message.char_indices().nth(LONGEST_MESSAGE) {
            message.replace_range(end.., "...");
        }
        Self(Box::new(Parts { status: Status::Failure, message, place: None, related: None, note: None, help: None }))
    }

    /// A wrong command line.
    pub(crate) fn usage(message: impl ToString) -> Self {
        Self::failure(message).with_status(Status::Usage)
    }

    pub(crate) fn with_status(mut self, status: Status) -> Self {
        self.0.status = status;
        self
    }

    pub(crate) fn note(mut self, note: String) -> Self {
        self.0.note = (!note.is_empty()).then_some(note);
        self
    }

    pub(crate) fn at(mut self, place: Option<Place>) -> Self {
        self.0.place = place;
        self
    }

    /// Shows a second place, under its own title.
    pub(crate) fn related(mut self, title: &'static str, place: Option<Place>) -> Self {
        self.0.related = place.map(|place| (title, place));
        self
    }

    pub(crate) fn help(mut self, help: &'static str) -> Self {
        self.0.help = Some(help);
        self
    }

    /// What is wrong, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What the user could do about it.
    pub fn advice(&self) -> Option<&str> {
        self.0.help
    }

    /// The input at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| &*place.file)
    }

    /// The line and the column in characters, both from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        let Excerpt { line, text, span } = self.0.place.as_ref()?.excerpt.as_ref()?;
        Some((*line, text[..span.start].chars().count() + 1))
    }

    /// Writes the error to standard error, and gives the status to exit with.
    pub fn report(&self, host: &dyn Host) -> Status {
        let parts = &*self.0;
        let error = parts
            .place
            .iter()
            .fold(Group::with_title(Level::ERROR.primary_title(&parts.message)), |group, place| place.add_to(group));
        let error = error.elements(parts.note.as_ref().map(|note| Level::NOTE.message(note)));
        let mut groups = vec![error.elements(parts.help.map(|help| Level::HELP.message(help)))];
        groups.extend(
            parts
                .related
                .iter()
                .map(|(title, place)| place.add_to(Group::with_title(Level::NOTE.primary_title(*title)))),
        );
        show(&groups, host);
        parts.status
    }
}

/// Tells the user something that does not stop the command.
pub(crate) fn note(note: &crate::driver::Note, host: &dyn Host) {
    let group = Group::with_title(Level::NOTE.primary_title(&note.message));
    show(&[group.elements(note.help.map(|help| Level::HELP.message(help)))], host);
}

fn show(groups: &[Group<'_>], host: &dyn Host) {
    let renderer = if host.wants_color(Stream::Error) { Renderer::styled() } else { Renderer::plain() };
    // There is nowhere left to report a failure of standard error itself.
    let _ = host.write_stream(Stream::Error, format!("{}\n", renderer.render(groups)).as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(source: &[u8], offset: usize) -> String {
        let place = Place::new("x.ll", source, offset);
        Renderer::plain().render(&[place.add_to(Group::with_title(Level::ERROR.primary_title("wrong")))])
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
