//! Printing the IR before and after passes, or what they changed.

use llathe_ir::{Function, text};

use super::{Event, Listener};
use crate::{Outcome, PassError, Stage, Step};

/// Some of the passes of a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// No pass.
    #[default]
    None,
    /// Every pass.
    All,
    /// The passes with these names.
    Named(Vec<String>),
}

impl Selection {
    fn has(&self, step: &Step) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Named(names) => names.iter().any(|name| name == step.name()),
        }
    }
}

/// How a change is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeStyle {
    /// The whole text after it.
    Full,
    /// A unified diff.
    Diff,
}

/// What an [`IrPrinter`] prints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PrintOptions {
    /// The passes to print the IR before.
    pub before: Selection,
    /// The passes to print the IR after.
    pub after: Selection,
    /// The passes to print the IR both before and after.
    pub around: Selection,
    /// Whether and how to print after each stage that changed the text.
    pub changed: Option<ChangeStyle>,
    /// If not empty, only the functions with these names are printed, also for a module pass.
    pub functions: Vec<String>,
}

/// A listener that prints what each pass works on, under a heading that is an IR comment.
pub struct IrPrinter<W> {
    options: PrintOptions,
    write: W,
    /// The text at the start of the running stage, if changes are printed.
    before: Option<String>,
}

impl<W: FnMut(&str)> IrPrinter<W> {
    /// A printer that gives each dump to `write`.
    pub fn new(options: PrintOptions, write: W) -> Self {
        Self { options, write, before: None }
    }

    /// The text of what the event is about, unless the filter leaves nothing of it.
    fn text(&self, event: &Event<'_>) -> Option<String> {
        let names = &self.options.functions;
        let is_wanted =
            |f: &Function<'_>| names.is_empty() || names.iter().any(|name| *name == f.cx.global_label(f.id));
        let text: String = match event.function {
            Some(f) => Some(f).filter(is_wanted).map(text::function_to_string)?,
            None if names.is_empty() => event.module.to_string(),
            None => event.module.definitions().filter(is_wanted).map(text::function_to_string).collect(),
        };
        Some(text).filter(|text| names.is_empty() || !text.is_empty())
    }

    fn selects(&self, side: &Selection, event: &Event<'_>) -> bool {
        event.stage == Stage::Run && (side.has(event.step) || self.options.around.has(event.step))
    }

    fn dump(&mut self, title: &str, event: &Event<'_>, text: &str) {
        let stage = match event.stage {
            Stage::Initialize => "initializing ",
            Stage::Run => "",
            Stage::Finalize => "finalizing ",
        };
        let (name, position, subject) = (event.step.name(), event.step.position, event.subject());
        let subject = subject.replace(char::is_control, "?");
        (self.write)(&format!("; *** {title} {stage}{name} (step {position}) on {subject} ***\n{}\n", text.trim_end()));
    }
}

impl<W: FnMut(&str)> Listener for IrPrinter<W> {
    fn start(&mut self, event: &Event<'_>) {
        let is_selected = self.selects(&self.options.before, event);
        let text = (is_selected || self.options.changed.is_some()).then(|| self.text(event)).flatten();
        if let Some(text) = text.as_ref().filter(|_| is_selected) {
            self.dump("IR before", event, text);
        }
        self.before = text;
    }

    fn end(&mut self, event: &Event<'_>, outcome: Outcome) -> Result<(), PassError> {
        let before = self.before.take().unwrap_or_default();
        let is_selected = self.selects(&self.options.after, event);
        let style = self.options.changed.filter(|_| outcome == Outcome::Changed);
        if event.step.kind == crate::PassKind::Lowering || !is_selected && style.is_none() {
            return Ok(());
        }
        let after = self.text(event);
        if let Some(after) = after.as_ref().filter(|_| is_selected) {
            self.dump("IR after", event, after);
        }
        let after = after.unwrap_or_default();
        match style.filter(|_| before != after) {
            Some(ChangeStyle::Full) if !is_selected => self.dump("IR changed by", event, &after),
            Some(ChangeStyle::Diff) => self.dump("Changes by", event, &unified_diff(&before, &after)),
            _ => {}
        }
        Ok(())
    }
}

/// Finding the shortest diff costs the product of the two lengths at worst. Past this many pairs of lines, the whole
/// stretch between the common start and end is shown as replaced.
const MAX_LINE_PAIRS: usize = 1 << 30;

/// The changes from one text to another, as a unified diff.
pub fn unified_diff(before: &str, after: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    if old.len().saturating_mul(new.len()) <= MAX_LINE_PAIRS {
        return similar::TextDiff::from_lines(before, after).unified_diff().missing_newline_hint(false).to_string();
    }
    let lines = old.iter().map(|line| format!("-{line}\n")).chain(new.iter().map(|line| format!("+{line}\n")));
    format!("@@ -{0},{1} +{0},{2} @@\n{3}", start + 1, old.len(), new.len(), lines.collect::<String>())
}
