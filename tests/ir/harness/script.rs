//! Reads the directives in a test's comments.

use crate::expectation::{Expectation, Position};

pub struct Script<'a> {
    /// Names and contents. The first is the test itself, up to its first `FILE` line.
    pub files: Vec<(&'a str, &'a str)>,
    pub steps: Vec<Step<'a>>,
    /// More options for each `llathe check` of a pipeline.
    pub validation: &'a str,
}

#[derive(Default)]
pub struct Step<'a> {
    pub line: usize,
    pub command: String,
    pub expected: Expectation<'a>,
    /// Text of the test's own file, and what this command sees in its place.
    edits: Vec<(&'a str, &'a str)>,
    is_rerun: bool,
}

impl Step<'_> {
    /// The file after the edits, which leave the comments at its left margin alone.
    pub fn edited(&self, file: &str) -> Result<String, String> {
        self.edits.iter().try_fold(file.to_owned(), |file, (old, new)| {
            let edit = |line: &str| if line.starts_with(';') { line.into() } else { line.replace(old, new) };
            let edited: String = file.split_inclusive('\n').map(edit).collect();
            if edited == file { Err(format!("there is no `{old}` to edit")) } else { Ok(edited) }
        })
    }
}

impl<'a> Script<'a> {
    pub fn parse(name: &'a str, text: &'a str) -> Result<Self, String> {
        let mut parts = text.split("; FILE: ");
        let mut files = vec![(name, parts.next().unwrap_or_default())];
        files.extend(parts.map(|part| part.split_once('\n').unwrap_or((part, ""))));

        let mut script = Self { files, steps: Vec::new(), validation: "" };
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
            ("RUN", _) => self.steps.push(Step { line, command: rest.into(), ..Step::default() }),
            ("VALIDATE", _) => self.validation = rest,
            (_, None) => return Err(format!("`{word}` has no `RUN` line before it")),
            ("RERUN", Some(_)) => {
                let run = self.steps.iter().rfind(|step| !step.is_rerun).expect("the first step is a `RUN`");
                let (command, edits) = (run.command.clone(), [&run.edits[..], &[edit(rest)?]].concat());
                self.steps.push(Step { line, command, edits, is_rerun: true, ..Step::default() });
            }
            ("EDIT", Some(step)) => step.edits.push(edit(rest)?),
            ("EXIT", Some(step)) => step.expected.code = rest.parse().map_err(|_| "`EXIT` takes a number")?,
            ("OUT", Some(step)) => step.expected.lines.push(rest),
            ("SNAPSHOT", Some(step)) => step.expected.snapshot = Some(rest),
            (_, Some(step)) => {
                step.expected.checks.push((position(word).ok_or(format!("unknown directive `{word}`"))?, rest));
            }
        }
        Ok(())
    }
}

fn position(word: &str) -> Option<Position> {
    Some(match word {
        "CHECK" => Position::Later,
        "CHECK-SAME" => Position::SameLine,
        "CHECK-NEXT" => Position::NextLine,
        "CHECK-NOT" => Position::Nowhere,
        "CHECK-LABEL" => Position::Label,
        _ => Position::Anywhere(word.strip_prefix("COUNT-")?.parse().ok()?),
    })
}

fn edit(text: &str) -> Result<(&str, &str), String> {
    let parts = text.split_once(" =>").map(|(old, new)| (old.trim(), new.trim()));
    parts.filter(|(old, _)| !old.is_empty()).ok_or("an edit is `old => new`".into())
}

/// Any capitals before a colon count, so that a misspelled directive is an error and not a comment.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let (word, rest) = line.trim_start().strip_prefix(';')?.trim_start().split_once(':')?;
    let is_directive = word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '-'));
    is_directive.then(|| (word, rest.strip_prefix(' ').unwrap_or(rest)))
}
