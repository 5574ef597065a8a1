//! A table of results, in Markdown.

/// The title of a figure, and the number of decimals that it is shown with.
pub type Column = (&'static str, usize);

const NAME_WIDTH: usize = 22;
const CELL_WIDTH: usize = 21;

/// What one compiler achieved on one program, in the order of the columns. Less is better.
#[derive(Clone, Copy)]
pub struct Figures<const N: usize>([f64; N]);

impl<const N: usize> Figures<N> {
    pub const WORST: Self = Self([f64::INFINITY; N]);

    pub fn improve(&mut self, other: [f64; N]) {
        self.0 = std::array::from_fn(|column| self.0[column].min(other[column]));
    }
}

/// A table that is printed as its rows arrive.
pub struct Report<const N: usize> {
    columns: [Column; N],
    ratios: Vec<[f64; N]>,
}

impl<const N: usize> Report<N> {
    pub fn start(title: &str, columns: [Column; N]) -> Self {
        println!();
        Self::print_row(title, |column| columns[column].0.to_owned());
        Self::print_row(&"-".repeat(NAME_WIDTH), |_| format!("{}:", "-".repeat(CELL_WIDTH - 1)));
        Self { columns, ratios: Vec::new() }
    }

    pub fn add(&mut self, name: &str, Figures(ours): Figures<N>, Figures(theirs): Figures<N>) {
        let ratios = std::array::from_fn(|column| ours[column] / theirs[column]);
        Self::print_row(name, |column| {
            let decimals = self.columns[column].1;
            format!("{:.decimals$} / {:.decimals$} = {:.3}", ours[column], theirs[column], ratios[column])
        });
        self.ratios.push(ratios);
    }

    pub fn finish(self) {
        Self::print_row("Geometric mean", |column| {
            let sum: f64 = self.ratios.iter().map(|ratios| ratios[column].ln()).sum();
            format!("{:.3}", (sum / self.ratios.len() as f64).exp())
        });
    }

    fn print_row(name: &str, cell: impl Fn(usize) -> String) {
        let cells: String = (0..N).map(|column| format!(" {:>CELL_WIDTH$} |", cell(column))).collect();
        println!("| {name:NAME_WIDTH$} |{cells}");
    }
}
