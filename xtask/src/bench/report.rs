//! The table of results, in Markdown.

use crate::process::Cost;

/// The title of each figure, and the number of decimals that it is shown with.
const COLUMNS: [(&str, usize); 5] =
    [("Compile CPU (s)", 2), ("Compile wall (s)", 2), ("Peak memory (MB)", 0), ("Run time (s)", 2), ("Size (KiB)", 0)];
const NAME_WIDTH: usize = 14;
const CELL_WIDTH: usize = 21;

/// What one compiler achieved on one program, in the order of the columns. Less is better.
#[derive(Clone, Copy)]
pub struct Figures([f64; COLUMNS.len()]);

impl Figures {
    pub const WORST: Self = Self([f64::INFINITY; COLUMNS.len()]);

    pub fn new(compile: Cost, run_seconds: f64, module_bytes: u64) -> Self {
        Self([compile.cpu, compile.wall, compile.peak_bytes as f64 / 1e6, run_seconds, module_bytes as f64 / 1024.0])
    }

    pub fn improve(&mut self, other: Self) {
        self.0 = std::array::from_fn(|column| self.0[column].min(other.0[column]));
    }
}

/// A table that is printed as its rows arrive.
pub struct Report {
    ratios: Vec<[f64; COLUMNS.len()]>,
}

impl Report {
    pub fn start() -> Self {
        print_row("llathe / LLVM", |column| COLUMNS[column].0.to_owned());
        print_row(&"-".repeat(NAME_WIDTH), |_| format!("{}:", "-".repeat(CELL_WIDTH - 1)));
        Self { ratios: Vec::new() }
    }

    pub fn add(&mut self, name: &str, Figures(ours): Figures, Figures(theirs): Figures) {
        let ratios = std::array::from_fn(|column| ours[column] / theirs[column]);
        print_row(name, |column| {
            let decimals = COLUMNS[column].1;
            format!("{:.decimals$} / {:.decimals$} = {:.3}", ours[column], theirs[column], ratios[column])
        });
        self.ratios.push(ratios);
    }

    pub fn finish(self) {
        print_row("Geometric mean", |column| {
            let sum: f64 = self.ratios.iter().map(|ratios| ratios[column].ln()).sum();
            format!("{:.3}", (sum / self.ratios.len() as f64).exp())
        });
    }
}

fn print_row(name: &str, cell: impl Fn(usize) -> String) {
    let cells: String = (0..COLUMNS.len()).map(|column| format!(" {:>CELL_WIDTH$} |", cell(column))).collect();
    println!("| {name:NAME_WIDTH$} |{cells}");
}
