//! A graph of text boxes, written for Graphviz or, if it is a forest, drawn as SVG.

use std::fmt::Write;

/// A line is cut after this many characters, and a box after this many lines.
const MAX_COLUMNS: usize = 120;
const MAX_LINES: usize = 400;
/// The size in pixels of a character, and the space in and between boxes.
const CHAR_WIDTH: usize = 8;
const LINE_HEIGHT: usize = 16;
const PADDING: usize = 8;
const GAP: usize = 32;

#[derive(Default)]
pub(super) struct Picture {
    pub title: String,
    boxes: Vec<Vec<String>>,
    /// From, to and label.
    pub edges: Vec<(usize, usize, String)>,
}

impl Picture {
    /// Adds a box, and gives its number.
    pub(super) fn add(&mut self, text: &str) -> usize {
        let shorten = |line: &str| match line.char_indices().nth(MAX_COLUMNS) {
            Some((end, _)) => format!("{}...", &line[..end]),
            None => line.to_owned(),
        };
        let mut lines: Vec<String> = text.lines().map(shorten).collect();
        if lines.len() > MAX_LINES {
            let note = format!("({} more lines)", lines.len() - MAX_LINES);
            lines.splice(MAX_LINES.., [note]);
        }
        self.boxes.push(lines);
        self.boxes.len() - 1
    }

    pub(super) fn to_dot(&self) -> String {
        let quote = |text: &str| escape(text, &[('\\', "\\\\"), ('"', "\\\""), ('&', "&amp;")]);
        let title: String = self.title.chars().take(MAX_COLUMNS).collect();
        let mut out = format!("digraph {{\n  label=\"{}\";\n  node [shape=box, fontname=monospace];\n", quote(&title));
        for (index, lines) in self.boxes.iter().enumerate() {
            // Graphviz limits the length of one string, and joins strings at a `+`.
            let lines: Vec<String> = lines.iter().map(|line| format!("\"{}\\l\"", quote(line))).collect();
            _ = writeln!(
                out,
                "  n{index} [label={}];",
                if lines.is_empty() { "\"\"".into() } else { lines.join("\n    + ") }
            );
        }
        for (from, to, label) in &self.edges {
            let label = if label.is_empty() { String::new() } else { format!(" [label=\"{}\"]", quote(label)) };
            _ = writeln!(out, "  n{from} -> n{to}{label};");
        }
        out + "}\n"
    }

    /// Each box is centred over its subtree. The edges must be in order of their targets, each after its source.
    pub(super) fn to_svg(&self) -> String {
        let quote = |text: &str| escape(text, &[('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;")]);
        let width = |lines: &Vec<String>| {
            lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) * CHAR_WIDTH + 2 * PADDING
        };
        let height = |index: usize| self.boxes[index].len() * LINE_HEIGHT + 2 * PADDING;
        let count = self.boxes.len();
        // The sheet itself is the parent of the roots.
        let mut parents = vec![count; count];
        self.edges.iter().for_each(|edge| parents[edge.1] = edge.0);
        let (mut spans, mut below) = (vec![0; count], vec![0; count + 1]);
        for index in (0..count).rev() {
            spans[index] = below[index].max(width(&self.boxes[index]) + GAP);
            below[parents[index]] += spans[index];
        }
        let (mut next_left, mut next_top, mut middles) = (vec![0; count + 1], vec![GAP; count + 1], vec![0; count]);
        let mut shapes = String::new();
        for (index, lines) in self.boxes.iter().enumerate() {
            let (parent, left, top) = (parents[index], next_left[parents[index]], next_top[parents[index]]);
            next_left[parent] += spans[index];
            (next_left[index], next_top[index]) = (left + (spans[index] - below[index]) / 2, top + height(index) + GAP);
            middles[index] = left + spans[index] / 2;
            let (x, w, h) = (middles[index] - width(lines) / 2, width(lines), height(index));
            if parent != count {
                _ = writeln!(
                    shapes,
                    r#"<path d="M{} {}L{} {top}" stroke="black"/>"#,
                    middles[parent],
                    top - GAP,
                    middles[index]
                );
            }
            _ = writeln!(shapes, r#"<rect x="{x}" y="{top}" width="{w}" height="{h}" fill="white" stroke="black"/>"#);
            for (row, line) in (1..).zip(lines) {
                _ = writeln!(
                    shapes,
                    r#"<text x="{}" y="{}">{}</text>"#,
                    x + PADDING,
                    top + PADDING / 2 + row * LINE_HEIGHT,
                    quote(line)
                );
            }
        }
        let (w, h, title) = (below[count], next_top.iter().max().unwrap_or(&GAP), quote(&self.title));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{w}\" height=\"{h}\" font-family=\"monospace\" \
             font-size=\"13\" xml:space=\"preserve\">\n<title>{title}</title>\n{shapes}</svg>\n"
        )
    }
}

/// Neither format takes control characters.
fn escape(text: &str, replacements: &[(char, &str)]) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match replacements.iter().find(|entry| entry.0 == c) {
            Some(entry) => out.push_str(entry.1),
            None => out.push(if c.is_control() { '?' } else { c }),
        }
    }
    out
}
