//! How the wall time of a compile would scale to more cores than this machine may have.
//!
//! A run on one thread times each job of each parallel section. The rest of its wall time is serial. Handing those jobs
//! out in their order, each to the core that is free first, gives the time of each section on any number of cores.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Bench;
use crate::process::{Run, command};

const CORES: [usize; 4] = [2, 4, 8, 16];

struct Timed {
    wall: f64,
    /// The seconds of each job, section by section.
    sections: Vec<Vec<f64>>,
}

impl Timed {
    fn serial(&self) -> f64 {
        self.wall - self.sections.iter().flatten().sum::<f64>()
    }

    /// No number of cores ends a section before its longest job.
    fn critical_path(&self) -> f64 {
        self.sections.iter().map(|jobs| longest(jobs)).sum()
    }

    fn wall_on(&self, cores: usize) -> f64 {
        let section = |jobs: &Vec<f64>| {
            let mut ends = vec![0.0f64; cores];
            for job in jobs {
                *ends.iter_mut().min_by(|a, b| a.total_cmp(b)).expect("there is a core") += job;
            }
            longest(&ends)
        };
        self.serial() + self.sections.iter().map(section).sum::<f64>()
    }

    /// The two shares in percent, and the speed-up on each number of cores.
    fn figures(&self) -> Vec<f64> {
        let shares = [self.serial(), self.critical_path()].map(|seconds| 100.0 * seconds / self.wall);
        shares.into_iter().chain(CORES.map(|cores| self.wall / self.wall_on(cores))).collect()
    }
}

fn longest(seconds: &[f64]) -> f64 {
    seconds.iter().copied().fold(0.0, f64::max)
}

pub fn run(bench: &Bench, programs: &[(&str, PathBuf)]) -> Result<()> {
    let print_row = |name: &str, figures: &[f64]| {
        println!("| {name:22} |{}", figures.iter().map(|figure| format!(" {figure:17.1} |")).collect::<String>());
    };
    let speed_ups: String = CORES.iter().map(|cores| format!(" {:>17} |", format!("{cores} cores"))).collect();
    println!("\n| {:22} | {:>17} | {:>17} |{speed_ups}", "Speed-up", "Serial (%)", "Critical path (%)");
    println!("|{}|{}", "-".repeat(24), format!("{}:|", "-".repeat(18)).repeat(2 + CORES.len()));
    let mut logarithms = vec![0.0; 2 + CORES.len()];
    for (name, ir) in programs {
        let runs = (0..bench.repeat).map(|_| measure(bench, ir)).collect::<Result<Vec<_>>>()?;
        let figures = runs.iter().min_by(|a, b| a.wall.total_cmp(&b.wall)).expect("there is a run").figures();
        print_row(name, &figures);
        logarithms.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure.ln() / programs.len() as f64);
    }
    print_row("Geometric mean", &logarithms.into_iter().map(f64::exp).collect::<Vec<_>>());
    Ok(())
}

fn measure(bench: &Bench, ir: &Path) -> Result<Timed> {
    let [object, jobs] = ["llathe.o", "jobs.json"].map(|name| ir.with_file_name(name));
    let mut llathe = command(&bench.llathe);
    llathe.args(["compile", "--threads=1", &bench.level, "-c"]).arg(ir).arg("-o").arg(object);
    let wall = llathe.arg("--trace-jobs").arg(&jobs).measure()?.wall;
    let section = |list: &str| list.split(',').map(str::parse).collect();
    let sections =
        fs::read_to_string(jobs)?.trim_matches(['[', ']']).split("],[").map(section).collect::<Result<_, _>>()?;
    Ok(Timed { wall, sections })
}

#[test]
fn each_section_takes_as_long_as_its_busiest_core() {
    let timed = Timed { wall: 20.0, sections: vec![vec![6.0, 3.0, 2.0, 2.0], vec![4.0]] };
    assert_eq!((timed.serial(), timed.critical_path()), (3.0, 10.0));
    assert_eq!([1, 2, 16].map(|cores| timed.wall_on(cores)), [20.0, 14.0, 13.0]);
}
