//! `@FILE`, which stands for the arguments in that file. They are quoted as for GNU's tools, which is not as for a shell.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

use llathe_driver::Error;

use crate::process::{Scratch, cannot};

/// How many files one command may name, which ends those that name each other.
const MOST_FILES: usize = 1000;

/// The longest command line that every system takes.
const LONGEST_LINE: usize = 30_000;

/// Puts its arguments in the place of each file. One that is not there is an ordinary argument.
pub(crate) fn expand(mut words: Vec<OsString>) -> Result<Vec<OsString>, Error> {
    let (mut expanded, mut files) = (Vec::new(), 0);
    words.reverse();
    while let Some(word) = words.pop() {
        let Some(path) = word.to_str().and_then(|word| word.strip_prefix('@')).map(Path::new) else {
            expanded.push(word);
            continue;
        };
        match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => expanded.push(word),
            Err(error) => return Err(cannot("read", path, &error)),
            Ok(_) if files == MOST_FILES => return Err(cannot("read", path, &"the response files name each other")),
            Ok(text) => {
                files += 1;
                words.extend(split(text.trim_start_matches('\u{feff}')).into_iter().rev());
            }
        }
    }
    Ok(expanded)
}

/// A backslash escapes the next character, within either kind of quotes too.
pub(crate) fn split(text: &str) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.get_or_insert_default().push(characters.next().unwrap_or('\\')),
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => (quote, _) = (Some(character), word.get_or_insert_default()),
            _ if quote.is_none() && character.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.into_iter().chain(word).map(OsString::from).collect()
}

/// Gives a command its arguments, through a file if they are too many. That file lasts as long as the result.
pub(crate) fn pass(command: &mut Command, words: &[OsString]) -> Result<Option<Scratch>, Error> {
    let is_long = words.iter().map(|word| word.len() + 3).sum::<usize>() > LONGEST_LINE;
    let quoted = |word: &OsString| Some(format!("\"{}\"\n", word.to_str()?.replace('\\', "\\\\").replace('"', "\\\"")));
    let Some(text) = is_long.then(|| words.iter().map(quoted).collect::<Option<String>>()).flatten() else {
        command.args(words);
        return Ok(None);
    };
    let (scratch, mut word) = (Scratch::new()?, OsString::from("@"));
    word.push(scratch.write(0, "arguments", text.as_bytes())?);
    command.arg("--rsp-quoting=posix").arg(word);
    Ok(Some(scratch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_backslashes_are_gnu_s() {
        assert_eq!(split("a\\ b\r\n\"c 'd'\"e '' #f 'g\\'h'"), ["a b", "c 'd'e", "", "#f", "g'h"]);
    }

    #[test]
    fn a_long_line_comes_back_from_its_file() {
        let (words, mut command) = (vec![OsString::from("a \"b\" \\c"); 5000], Command::new("wasm-ld"));
        let _file = pass(&mut command, &words).unwrap();
        assert_eq!(command.get_args().count(), 2);
        assert_eq!(expand(command.get_args().skip(1).map(OsString::from).collect()).unwrap(), words);
    }
}
