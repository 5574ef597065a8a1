//! What passes say about single places in the program, and how that is filtered and written.

use std::fmt::{self, Write};
use std::str::FromStr;

use llathe_ir::{Function, Inst, MdOperand, SourcePos, Symbol};
use serde::{Deserialize, Serialize};

/// Whether a remark reports a success, a missed chance or a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RemarkKind {
    /// The pass did something.
    Passed,
    /// The pass could not do something.
    Missed,
    /// The pass found something out.
    Analysis,
}

/// A place in the program's source, from debug information.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    /// The file's name, without the folder of the compilation.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, or 0 if it is unknown.
    pub column: u32,
}

impl SourceLocation {
    /// The place of an instruction, if it has a `!dbg` location.
    pub fn of(f: Function<'_>, inst: Inst) -> Option<Self> {
        let cx = f.cx;
        let location = cx.md_location(f.loc(inst)?)?;
        let file = cx.md_field(location.scope, Symbol::FILE)?.as_node()?;
        let MdOperand::String(name) = cx.md_field(file, cx.symbol("filename"))? else { return None };
        Some(Self { file: cx.text(name).into_owned(), line: location.line, column: location.column.into() })
    }
}

/// A note from a pass about one place in the program. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Its kind.
    pub kind: RemarkKind,
    /// The pass that made it.
    pub pass: String,
    /// A short name for this sort of remark.
    pub name: &'static str,
    /// The function that it is about.
    pub function: String,
    /// Its place in the source, if there is debug information.
    pub location: Option<SourceLocation>,
    /// Where its instruction was read.
    #[serde(skip)]
    pub position: SourcePos,
    /// What it says.
    pub message: String,
}

impl Remark {
    /// The remark as a document in LLVM's YAML format. A file of remarks is these one after another.
    pub fn to_yaml(&self) -> String {
        let Self { kind, pass, name, function, location, message, .. } = self;
        let location = location.as_ref().map_or_else(String::new, |SourceLocation { file, line, column }| {
            format!("DebugLoc:        {{ File: {}, Line: {line}, Column: {column} }}\n", Scalar(file))
        });
        let [pass, name, function, message] = [pass, *name, function, message].map(Scalar);
        format!(
            "--- !{kind:?}\nPass:            {pass}\nName:            {name}\n{location}\
             Function:        {function}\nArgs:\n  - String:          {message}\n...\n"
        )
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(SourceLocation { file, line, column }) => write!(f, "{file}:{line}:{column}")?,
            None => write!(f, "@{}", self.function)?,
        }
        write!(f, ": {} [{}]", self.message, self.pass)
    }
}

/// A string in YAML. LLVM's reader strips only single quotes, so those are used wherever they can be.
struct Scalar<'a>(&'a str);

impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NOT_STRINGS: &[&str] = &["true", "false", "yes", "no", "y", "n", "on", "off", "null"];
        let text = self.0;
        let needs_escape = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
        let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if is_word && !NOT_STRINGS.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return f.write_str(text);
        }
        if !text.contains(needs_escape) {
            return write!(f, "'{}'", text.replace('\'', "''"));
        }
        f.write_char('"')?;
        for c in text.chars() {
            if needs_escape(c) || c == '"' || c == '\\' { write!(f, "\\u{:04x}", c as u32)? } else { f.write_char(c)? }
        }
        f.write_char('"')
    }
}

/// A regular expression that picks passes by name. It may match any part of the name.
#[derive(Clone, Debug)]
pub struct RemarkFilter(regex_lite::Regex);

/// Text that is not a regular expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a regular expression: {0}")]
pub struct RemarkFilterError(String);

impl RemarkFilter {
    /// Whether the remarks of this pass get through.
    pub fn matches(&self, pass: &str) -> bool {
        self.0.is_match(pass)
    }
}

impl FromStr for RemarkFilter {
    type Err = RemarkFilterError;

    fn from_str(pattern: &str) -> Result<Self, RemarkFilterError> {
        regex_lite::Regex::new(pattern).map(Self).map_err(|error| RemarkFilterError(error.to_string()))
    }
}
