//! LLVM's tools take any option with one dash or two. This turns both into the one spelling that clap knows.

use std::ffi::{OsStr, OsString};

/// Gives options of one letter (and the levels, such as `-O2`) one dash, and all others two.
pub(super) fn normalize(words: impl IntoIterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let (mut options_ended, mut is_passed_on) = (false, false);
    words.into_iter().map(move |word| {
        // Another program reads this word.
        if std::mem::take(&mut is_passed_on) {
            return word;
        }
        is_passed_on = word == "--test-arg" || word == "-test-arg";
        options_ended |= word == "--";
        if options_ended { word } else { respell(&word).unwrap_or(word) }
    })
}

fn respell(word: &OsStr) -> Option<OsString> {
    let after_dash = word.as_encoded_bytes().strip_prefix(b"-")?;
    let bare = after_dash.strip_prefix(b"-").unwrap_or(after_dash);
    // Anything else is a value, such as `-` or a negative number.
    bare.first().filter(|first| first.is_ascii_alphabetic())?;
    let is_short = matches!(bare, [_] | [_, b'=', ..] | [b'O', _]);
    match (is_short, bare.len() == after_dash.len()) {
        (true, false) => Some(word.to_str()?[1..].into()),
        (false, true) => Some([OsStr::new("-"), word].into_iter().collect()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn either_number_of_dashes_will_do() {
        let given = "llathe opt -passes=a --threads -O2 --O3 --S -o=x -output - -5 -- -odd";
        let words: Vec<_> = super::normalize(given.split(' ').map(Into::into)).collect();
        assert_eq!(words.join(" ".as_ref()), "llathe opt --passes=a --threads -O2 -O3 -S -o=x --output - -5 -- -odd");
    }
}
