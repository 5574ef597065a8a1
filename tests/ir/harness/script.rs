//! Reads the directives in a test's comments.

use crate::expectation::{Expectation, Position};

pub struct Script<'a> {
    /// Names and contents. The first is the test itself, up to its first `FILE` line.
    pub files: Vec<(&'a str, &'a str)>,
    pub steps: Vec<Step<'a>>,
}

pub struct Step<'a> {
    pub line: usize,
    pub command: String,
    pub expected: Expectation<'a>,
}

impl<'a> Script<'a> {
    pub fn parse(name: &'a str, text: &'a str) -> Result<Self, String> {
        let mut parts = text.split("; FILE: ");
        let mut files = vec![(name, parts.next().unwrap_or_default())];
        files.extend(parts.map(|part| part.split_once('\n').unwrap_or((part, ""))));

        let mut script = Self { files, steps: Vec::new() };
        for (line, text) in (1..).zip(text.lines()) {
            if let Some((word, rest)) = directive(text) {
                script.add(line, word, rest).map_err(|why| format!("{name}:{line}: {why}"))?;
            }
        }
        if script.steps.iter().all(|step| step.expected == Expectation::default()) {
            return Err(format!("{name} expects nothing"));
        }
        Ok(script)
    }

    fn add(&mut self, line: usize, word: &str, rest: &'a str) -> Result<(), String> {
        match (word, self.steps.last_mut()) {
            ("FILE", _) => {}
            ("RUN", Some(step)) if step.command.ends_with('\\') => {
                step.command.pop();
                step.command.push_str(rest.trim_start());
            }
            ("RUN", _) => self.steps.push(Step { line, command: rest.into(), expected: Expectation::default() }),
            (_, None) => return Err(format!("`{word}` has no `RUN` line before it")),
            ("EXIT", Some(step)) => step.expected.code = rest.parse().map_err(|_| "`EXIT` takes a number")?,
            ("OUT", Some(step)) => step.expected.lines.push(rest),
            ("SNAPSHOT", Some(step)) => step.expected.snapshot = Some(rest),
            ("CHECK", Some(step)) => step.expected.checks.push((Position::Later, rest)),
            ("CHECK-NEXT", Some(step)) => step.expected.checks.push((Position::NextLine, rest)),
            ("CHECK-NOT", Some(step)) => step.expected.checks.push((Position::Nowhere, rest)),
            _ => return Err(format!("unknown directive `{word}`")),
        }
        Ok(())
    }
}

/// Any capitals before a colon count, so that a misspelled directive is an error and not a comment.
fn directive(line: &str) -> Option<(&str, &str)> {
    let (word, rest) = line.trim_start().strip_prefix(';')?.trim_start().split_once(':')?;
    let is_directive = !word.is_empty() && word.chars().all(|c| c.is_ascii_uppercase() || c == '-');
    is_directive.then(|| (word, rest.strip_prefix(' ').unwrap_or(rest)))
}
