//! Finding passes by name, and making them from the parameters in pipeline text.

use std::str::FromStr;
use std::sync::Arc;

use super::{Pass, PassInfo, PipelineError};
use crate::Tuning;

/// The `<a;no-b;c=1>` after a pass's name. One that the pass does not ask for is an error.
pub struct Parameters<'a> {
    pass: &'a str,
    unread: Vec<&'a str>,
    /// The tuning options of the pipeline.
    pub tuning: &'a Tuning,
}

impl Parameters<'_> {
    /// `Some(true)` for `name`, `Some(false)` for `no-name`.
    pub fn flag(&mut self, name: &str) -> Option<bool> {
        let is_flag = |text: &mut &str| *text == name || text.strip_prefix("no-") == Some(name);
        self.unread.extract_if(.., is_flag).last().map(|text| text == name)
    }

    /// The value of `name=value`.
    pub fn value<T: FromStr>(&mut self, name: &str) -> Result<Option<T>, PipelineError> {
        let has_name = |text: &mut &str| text.split_once('=').is_some_and(|pair| pair.0 == name);
        let Some(text) = self.unread.extract_if(.., has_name).last() else { return Ok(None) };
        text[name.len() + 1..].parse().map(Some).map_err(|_| self.invalid(text))
    }

    /// The value of `name=value`, which must be given.
    pub fn required<T: FromStr>(&mut self, name: &str) -> Result<T, PipelineError> {
        let value = self.value(name)?;
        value.ok_or_else(|| PipelineError::MissingParameter { pass: self.pass.to_owned(), parameter: name.to_owned() })
    }

    /// Every value of a parameter that may repeat.
    pub fn values(&mut self, name: &str) -> Vec<String> {
        let has_name = |text: &mut &str| text.split_once('=').is_some_and(|pair| pair.0 == name);
        self.unread.extract_if(.., has_name).map(|text| text[name.len() + 1..].to_owned()).collect()
    }

    /// Accepts flags and values that LLVM's pass of this name takes and that have no meaning for this one.
    pub(crate) fn ignore(&mut self, names: &[&str]) {
        self.unread.retain(|text| {
            let name = text.split('=').next().unwrap_or_default();
            !names.contains(&name) && !name.strip_prefix("no-").is_some_and(|name| names.contains(&name))
        });
    }

    fn invalid(&self, parameter: &str) -> PipelineError {
        PipelineError::BadParameter { pass: self.pass.to_owned(), parameter: parameter.to_owned() }
    }
}

type Factory = dyn Fn(&mut Parameters<'_>) -> Result<Pass, PipelineError>;

/// The passes that pipeline text can name.
pub struct Registry {
    entries: Vec<(Arc<PassInfo>, Box<Factory>)>,
}

impl Default for Registry {
    /// A registry of the built-in passes.
    fn default() -> Self {
        let mut registry = Self { entries: Vec::new() };
        crate::catalogue::register(&mut registry).expect("the built-in names are distinct");
        registry
    }
}

impl Registry {
    /// Adds a pass. `make` is called for each place where a pipeline names it.
    pub fn register(
        &mut self,
        info: PassInfo,
        make: impl Fn(&mut Parameters<'_>) -> Result<Pass, PipelineError> + 'static,
    ) -> Result<(), PipelineError> {
        if self.find(&info.name).is_some() {
            return Err(PipelineError::DuplicateName(info.name.into_owned()));
        }
        self.entries.push((Arc::new(info), Box::new(make)));
        Ok(())
    }

    /// The pass with this name.
    pub fn find(&self, name: &str) -> Option<&PassInfo> {
        self.passes().find(|info| info.name == name)
    }

    /// Every pass, in the order of registration.
    pub fn passes(&self) -> impl Iterator<Item = &PassInfo> {
        self.entries.iter().map(|entry| &*entry.0)
    }

    pub(super) fn make(
        &self,
        name: &str,
        parameters: &str,
        tuning: &Tuning,
    ) -> Result<(Arc<PassInfo>, Pass), PipelineError> {
        let (info, make) = self.entries.iter().find(|entry| entry.0.name == name).ok_or_else(|| self.unknown(name))?;
        let unread = parameters.split(';').filter(|text| !text.is_empty()).collect();
        let mut parameters = Parameters { pass: name, unread, tuning };
        let pass = make(&mut parameters)?;
        match parameters.unread.first() {
            Some(parameter) => Err(parameters.invalid(parameter)),
            None => Ok((info.clone(), pass)),
        }
    }

    fn unknown(&self, name: &str) -> PipelineError {
        let distances = self.passes().map(|info| (strsim::damerau_levenshtein(name, &info.name), &info.name));
        let nearest = distances.min().filter(|nearest| nearest.0 <= name.len().div_ceil(3));
        PipelineError::UnknownPass { name: name.to_owned(), suggestion: nearest.map(|nearest| nearest.1.to_string()) }
    }
}
