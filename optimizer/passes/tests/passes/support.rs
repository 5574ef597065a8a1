//! Runs a pipeline on text, verifying after every pass and reading the output again.

use llathe_ir::{Module, Serial, verify};
use llathe_passes::{Pipeline, RunOptions};

pub struct Output(String);

pub fn parse(text: &str) -> Module {
    let module: Module = text.parse().unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    verify::module(&module, &Serial).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    module
}

pub fn optimize(passes: &str, text: &str) -> Output {
    let mut module = parse(text);
    let mut options = RunOptions::default();
    options.verify_each = true;
    Pipeline::parse(passes).unwrap().run(&mut module, &options, &Serial).unwrap();
    assert!(module.definitions().all(|f| f.use_lists_are_consistent()));
    let printed = module.to_string();
    parse(&printed);
    Output(printed)
}

impl Output {
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The definition of one function.
    pub fn function(&self, name: &str) -> Self {
        let head = format!("@{name}(");
        let lines = self.0.lines().skip_while(|line| !(line.starts_with("define") && line.contains(&head)));
        let lines: Vec<&str> = lines.take_while(|&line| line != "}").collect();
        assert!(!lines.is_empty(), "no @{name} in\n{}", self.0);
        Self(lines.join("\n") + "\n")
    }

    #[track_caller]
    pub fn has(&self, part: &str) -> &Self {
        assert!(self.0.contains(part), "no `{part}` in\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(&self, part: &str) -> &Self {
        self.counts(part, 0)
    }

    #[track_caller]
    pub fn counts(&self, part: &str, count: usize) -> &Self {
        assert_eq!(self.0.matches(part).count(), count, "`{part}` in\n{}", self.0);
        self
    }
}
