//! Finding passes by name, and making them from the parameters in pipeline text.

use std::str::FromStr;
use std::sync::Arc;

use llathe_ir::Sort;

use super::analyses::AnalysisKey;
use super::{Analysis, Pass, PassId, PassInfo, PassKind, PipelineError, Tuning, syntax};
use crate::presets::PRESETS;

/// The `<a;no-b;c=1>` after a pass's name. One that the pass does not ask for is an error.
pub struct Parameters<'a> {
    pass: &'a str,
    unread: Vec<&'a str>,
    nested: bool,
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

    /// Reads the flags of work that LLVM's pass of this name can do and this one never does. So `no-name` holds as it
    /// is, and `name` is refused.
    pub(crate) fn lacks(&mut self, names: &[&str]) -> Result<(), PipelineError> {
        match names.iter().find(|name| self.flag(name) == Some(true)) {
            Some(&name) => {
                Err(PipelineError::UnmetParameter { pass: self.pass.to_owned(), parameter: name.to_owned() })
            }
            None => Ok(()),
        }
    }

    /// The position in `words` of the last of them that is given. They have no `no-` form.
    pub(crate) fn choice(&mut self, words: &[&str]) -> Option<usize> {
        let last = self.unread.extract_if(.., |text| words.contains(text)).last()?;
        words.iter().position(|&word| word == last)
    }

    /// Whether the pass stands inside `function(…)` or another adaptor. A module pass that can also work on one
    /// function, as `verify` can, then makes a function pass.
    pub(crate) fn is_nested(&self) -> bool {
        self.nested
    }

    /// The error for a parameter that the pass cannot accept.
    pub fn invalid(&self, parameter: &str) -> PipelineError {
        PipelineError::BadParameter { pass: self.pass.to_owned(), parameter: parameter.to_owned() }
    }
}

type Factory = dyn Fn(&mut Parameters<'_>) -> Result<Pass, PipelineError>;

struct Entry {
    info: Arc<PassInfo>,
    make: Box<Factory>,
    analysis: Option<AnalysisKey>,
}

/// The passes that pipeline text can name.
pub struct Registry {
    entries: Vec<Entry>,
}

impl Default for Registry {
    /// A registry of the built-in passes.
    fn default() -> Self {
        let mut registry = Self::empty();
        crate::catalogue::register(&mut registry).expect("the built-in names are distinct");
        registry.entries.iter_mut().for_each(|entry| Arc::make_mut(&mut entry.info).trusted = true);
        registry
    }
}

impl Registry {
    /// A registry without even the built-in passes.
    pub fn empty() -> Self {
        Self { entries: Vec::new() }
    }

    /// Adds a pass. `make` is called for each place where a pipeline names it.
    ///
    /// A name may end in angle brackets, as `print<da>` does. Such a pass takes no parameters.
    ///
    /// # Errors
    ///
    /// If the name is taken, or pipeline text could not spell it.
    pub fn register(
        &mut self,
        info: PassInfo,
        make: impl Fn(&mut Parameters<'_>) -> Result<Pass, PipelineError> + 'static,
    ) -> Result<PassId, PipelineError> {
        self.add(Entry { info: Arc::new(info), make: Box::new(make), analysis: None })
    }

    /// Adds an analysis pass that computes `A`, so that pipeline text can name it and passes can require and preserve
    /// it. Enforcing mode compares results with `==`.
    ///
    /// # Errors
    ///
    /// As for [`register`](Self::register).
    pub fn register_analysis<A: Analysis + PartialEq>(
        &mut self,
        name: &str,
        description: &str,
    ) -> Result<PassId, PipelineError> {
        let info = PassInfo::new(name.to_owned(), PassKind::Analysis, description.to_owned());
        let key = AnalysisKey::of::<A>();
        self.add(Entry { info: Arc::new(info), make: Box::new(move |_| Ok(Pass::require(key))), analysis: Some(key) })
    }

    fn add(&mut self, entry: Entry) -> Result<PassId, PipelineError> {
        let name = &entry.info.name;
        if !syntax::is_pass_name(name) {
            return Err(PipelineError::InvalidName(name.to_string()));
        }
        if self.id(name).is_some() {
            return Err(PipelineError::DuplicateName(name.to_string()));
        }
        self.entries.push(entry);
        Ok(PassId(self.entries.len() - 1))
    }

    /// The number of the pass with this name.
    pub fn id(&self, name: &str) -> Option<PassId> {
        self.passes().position(|info| info.name == name).map(PassId)
    }

    /// The pass with this number.
    pub fn get(&self, id: PassId) -> Option<&PassInfo> {
        self.entries.get(id.0).map(|entry| &*entry.info)
    }

    /// The pass with this name.
    pub fn find(&self, name: &str) -> Option<&PassInfo> {
        self.get(self.id(name)?)
    }

    /// Every pass, in the order of their numbers.
    pub fn passes(&self) -> impl Iterator<Item = &PassInfo> {
        self.entries.iter().map(|entry| &*entry.info)
    }

    /// Like [`id`](Self::id), with an error that suggests a similar name.
    ///
    /// # Errors
    ///
    /// If there is no such pass.
    pub fn resolve(&self, name: &str) -> Result<PassId, PipelineError> {
        self.id(name).ok_or_else(|| self.unknown(name))
    }

    pub(super) fn info(&self, id: PassId) -> &Arc<PassInfo> {
        &self.entries[id.0].info
    }

    pub(super) fn analysis(&self, id: PassId) -> Option<AnalysisKey> {
        self.entries[id.0].analysis
    }

    pub(super) fn make(
        &self,
        id: PassId,
        parameters: &str,
        nested: bool,
        tuning: &Tuning,
    ) -> Result<Pass, PipelineError> {
        let Entry { info, make, .. } = &self.entries[id.0];
        let unread = parameters.split(';').filter(|text| !text.is_empty()).collect();
        let mut parameters = Parameters { pass: &info.name, unread, nested, tuning };
        let pass = make(&mut parameters)?;
        if let Some(parameter) = parameters.unread.first() {
            return Err(parameters.invalid(parameter));
        }
        let (declared, made) = (info.kind, pass.kind);
        let stands_in =
            made.is_per_function() && (declared.is_per_function() || nested && declared == PassKind::Module);
        if made == declared || stands_in {
            Ok(pass)
        } else {
            Err(PipelineError::WrongKind { pass: info.name.to_string(), declared, made })
        }
    }

    /// The error for the pass `name<parameters>`, when neither that nor `name` is registered.
    pub(super) fn unknown(&self, spelling: &str) -> PipelineError {
        let bare = spelling.split('<').next().unwrap_or(spelling);
        let is_family = self.passes().any(|info| info.name.split_once('<').is_some_and(|parts| parts.0 == bare));
        let name = if is_family { spelling } else { bare };
        let known = self.passes().map(|info| &*info.name).chain(PRESETS.iter().map(|preset| preset.name));
        let distances = known.map(|known| (strsim::damerau_levenshtein(name, known), known));
        let nearest = distances.min().filter(|nearest| nearest.0 <= name.len().div_ceil(3));
        PipelineError::UnknownPass { name: name.to_owned(), suggestion: nearest.map(|nearest| nearest.1.to_owned()) }
    }
}

/// A table with a line for each pass, by name: the name, the kind and the description.
impl std::fmt::Display for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut passes: Vec<_> = self.passes().collect();
        passes.sort_on(|info| &info.name);
        let width = passes.iter().map(|info| info.name.len()).max().unwrap_or(0);
        passes.iter().try_for_each(|info| writeln!(f, "{:width$}  {:8}  {}", info.name, info.kind, info.description))
    }
}
