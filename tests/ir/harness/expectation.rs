//! Compares how a command ended with what its test expects.

use std::path::Path;

use regex_lite::Regex;

use crate::support::Ended;

#[derive(Default, PartialEq)]
pub struct Expectation<'a> {
    pub code: i32,
    pub lines: Vec<&'a str>,
    pub checks: Vec<(Position, &'a str)>,
    pub snapshot: Option<&'a str>,
}

/// Where a pattern has to match, from the previous match on.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Later,
    SameLine,
    NextLine,
    Nowhere,
    /// Starts a section, which the checks up to the next label are confined to.
    Label,
    /// This many times in the whole section, whatever has matched before.
    Anywhere(usize),
}

impl Expectation<'_> {
    pub fn compare(&self, ended: &Ended, test: &Path) -> Result<(), String> {
        if ended.code != Some(self.code) {
            return Err(format!("the exit code is {:?}, not {}", ended.code, self.code));
        }
        if !self.lines.is_empty() && !ended.out.lines().eq(self.lines.iter().copied()) {
            return Err(format!("standard output is not {:?}", self.lines));
        }
        if let Some(name) = self.snapshot {
            expect_test::expect_file![test.with_file_name(name)].assert_eq(&ended.out);
        }
        self.check_sections(&format!("{}{}", ended.out, ended.errors), ended.out.len())
    }

    /// Labels are found first, so that no check can match in another's section.
    fn check_sections(&self, text: &str, out_len: usize) -> Result<(), String> {
        let groups: Vec<_> = self.checks.chunk_by(|_, next| next.0 != Position::Label).collect();
        let mut labels = Vec::new();
        let mut from = 0;
        for group in &groups {
            let label = match group[0] {
                (Position::Label, pattern) => {
                    regex(pattern)?.find_at(text, from).ok_or(format!("no label `{pattern}`"))?.range()
                }
                _ => 0..0,
            };
            from = label.end;
            labels.push(label);
        }
        for (index, group) in groups.iter().enumerate() {
            let (start, end) = (labels[index].end, labels.get(index + 1).map_or(text.len(), |next| next.start));
            let out = &text[start.min(out_len)..end.min(out_len)];
            check(group, &text[start..end], out).map_err(|why| match group[0] {
                (Position::Label, pattern) => format!("after `{pattern}`: {why}"),
                _ => why,
            })?;
        }
        Ok(())
    }
}

/// `out` is the part of the section that is from standard output.
fn check(checks: &[(Position, &str)], mut rest: &str, out: &str) -> Result<(), String> {
    let mut forbidden = Vec::new();
    for &(position, pattern) in checks {
        let mut line_ends = rest.match_indices('\n').map(|(at, _)| at);
        let mut line_end = || line_ends.next().unwrap_or(rest.len());
        let (start, end) = match position {
            Position::Label => continue,
            Position::Later => (0, rest.len()),
            Position::SameLine => (0, line_end()),
            Position::NextLine => (line_end(), line_end()),
            Position::Nowhere => {
                forbidden.push(pattern);
                continue;
            }
            Position::Anywhere(times) => match regex(pattern)?.find_iter(out).count() {
                found if found == times => continue,
                found => return Err(format!("the count of `{pattern}` is {found}, not {times}")),
            },
        };
        let found = regex(pattern)?.find(&rest[start..end]).ok_or(format!("no `{pattern}` where expected"))?;
        forbid(&std::mem::take(&mut forbidden), &rest[..start + found.start()])?;
        rest = &rest[start + found.end()..];
    }
    forbid(&forbidden, rest)
}

fn forbid(patterns: &[&str], text: &str) -> Result<(), String> {
    for pattern in patterns {
        if regex(pattern)?.is_match(text) {
            return Err(format!("found `{pattern}`"));
        }
    }
    Ok(())
}

/// Text stands for itself, but between `{{` and `}}`.
fn regex(pattern: &str) -> Result<Regex, String> {
    if pattern.trim().is_empty() {
        return Err("a pattern is empty".into());
    }
    let pieces = pattern.trim().split("{{").flat_map(|piece| piece.split("}}")).enumerate();
    let source: String = pieces
        .map(|(at, piece)| if at % 2 == 0 { regex_lite::escape(piece) } else { format!("(?m:{piece})") })
        .collect();
    Regex::new(&source).map_err(|error| format!("in `{pattern}`: {error}"))
}
