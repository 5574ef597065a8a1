//! Numbers, as they are shown.

/// With commas between thousands.
pub fn number(value: usize) -> String {
    let mut text = value.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `noun` takes an `s` for its plural.
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// With its sign, and empty for none.
pub fn change(before: usize, after: usize) -> String {
    let sign = if after < before { '−' } else { '+' };
    if before == after { String::new() } else { format!("{sign}{}", number(before.abs_diff(after))) }
}

pub fn percent_change(before: usize, after: usize) -> String {
    let sign = if after < before { '−' } else { '+' };
    format!("{sign}{:.1}%", 100.0 * before.abs_diff(after) as f64 / before.max(1) as f64)
}

/// Browsers round their clocks to a tenth of a millisecond.
pub fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..0.05 => "<0.1 ms".into(),
        ..100.0 => format!("{milliseconds:.1} ms"),
        ..1000.0 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1e3),
    }
}

/// Cuts out the middle, as long names differ at their ends.
pub fn shorten(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    let tail = most / 3;
    text.chars().take(most - tail - 1).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}
