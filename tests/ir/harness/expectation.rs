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
    NextLine,
    Nowhere,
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
        self.check(&format!("{}{}", ended.out, ended.errors))
    }

    fn check(&self, mut rest: &str) -> Result<(), String> {
        let mut forbidden = Vec::new();
        for &(position, pattern) in &self.checks {
            let (start, end) = match position {
                Position::Nowhere => {
                    forbidden.push(pattern);
                    continue;
                }
                Position::Later => (0, rest.len()),
                Position::NextLine => {
                    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
                    (ends.next().unwrap_or(rest.len()), ends.next().unwrap_or(rest.len()))
                }
            };
            let found = regex(pattern)?.find(&rest[start..end]).ok_or(format!("no `{pattern}` where expected"))?;
            forbid(&std::mem::take(&mut forbidden), &rest[..start + found.start()])?;
            rest = &rest[start + found.end()..];
        }
        forbid(&forbidden, rest)
    }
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
