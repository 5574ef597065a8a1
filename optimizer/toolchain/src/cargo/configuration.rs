//! What the user has set for Cargo, as far as llathe's own settings could hide it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use cargo_config2::{Config, Flags, Walk};
use cargo_platform::{Cfg, Platform};
use llathe_driver::Error;
use toml::{Table, Value};

use crate::process;

/// How many files are followed through `include`, which ends those that include each other.
const MOST_INCLUDED: usize = 100;

pub(super) struct Configuration {
    /// The usual files and the environment.
    usual: Config,
    /// What that lacks: the files that those include, and each `--config`.
    included: Vec<Table>,
    given: Vec<Table>,
}

impl Configuration {
    /// What is neither TOML nor a file of it is left for Cargo to refuse.
    pub(super) fn load(words: &[OsString]) -> Result<Self, Error> {
        let folder = env::current_dir().map_err(|error| process::cannot("find", Path::new("."), &error))?;
        let mut files: Vec<_> = Walk::new(&folder).collect();
        files.reverse();
        let included = files.iter().flat_map(|file| with_included(file).into_iter().skip(1).rev()).collect();
        let tables = |value: String| match value.parse() {
            Ok(table) => vec![table],
            Err(_) => with_included(Path::new(&value)).into_iter().rev().collect(),
        };
        let given = values_of("--config", words).into_iter().flat_map(tables).collect();
        Ok(Self { usual: Config::load_with_cwd(&folder).map_err(unreadable)?, included, given })
    }

    pub(super) fn targets(&self) -> Vec<String> {
        let last =
            |tables: &[Table]| tables.iter().rev().find_map(|table| table.get("build")?.get("target")).map(strings);
        let usual = || Some(self.usual.build.target.as_ref()?.iter().map(|target| target.triple().into()).collect());
        last(&self.given).or_else(usual).or_else(|| last(&self.included)).unwrap_or_default()
    }

    /// Those of the environment, if it has any.
    pub(super) fn overriding_flags(&self) -> Option<Flags> {
        let is_set = ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS"].iter().any(|name| env::var_os(name).is_some());
        is_set.then(|| self.usual.build.rustflags.clone().unwrap_or_default())
    }

    /// Those of `[build]`, which only count if the target has none.
    pub(super) fn fallback_flags(&self, target: &str) -> Result<Vec<String>, Error> {
        let usual = &self.usual.build.rustflags;
        if self.usual.rustflags(target).map_err(unreadable)? != *usual || self.sets(target, "rustflags")? {
            return Ok(Vec::new());
        }
        let flags = |table: &Table| {
            let value = table.get("build")?.get("rustflags")?;
            Some(value.as_str().map_or_else(|| strings(value), |text| Flags::from_space_separated(text).flags))
        };
        let (included, given) = (self.included.iter().filter_map(flags), self.given.iter().filter_map(flags));
        Ok(included.chain(usual.clone().map(|usual| usual.flags)).chain(given).flatten().collect())
    }

    pub(super) fn has_runner(&self, target: &str) -> Result<bool, Error> {
        Ok(self.usual.runner(target).map_err(unreadable)?.is_some() || self.sets(target, "runner")?)
    }

    /// Whether an included or given table for the target has this key.
    fn sets(&self, target: &str, key: &str) -> Result<bool, Error> {
        let tables = self.included.iter().chain(&self.given).filter_map(|table| table.get("target")?.as_table());
        let setting = tables.flatten().filter(|(_, table)| table.get(key).is_some());
        let platforms: Vec<Platform> = setting.filter_map(|(name, _)| name.parse().ok()).collect();
        let mut conditions: Vec<Cfg> = Vec::new();
        if platforms.iter().any(|platform| matches!(platform, Platform::Cfg(_))) {
            let mut rustc = Command::from(self.usual.rustc());
            let printed = process::capture(rustc.args(["--print=cfg", "--target", target]).stdout(Stdio::piped()))?;
            conditions.extend(String::from_utf8_lossy(&printed.stdout).lines().filter_map(|line| line.parse().ok()));
        }
        Ok(platforms.iter().any(|platform| platform.matches(target, &conditions)))
    }
}

pub(super) fn unreadable(error: cargo_config2::Error) -> Error {
    let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}")).unwrap_or_default();
    Error::input(format!("cannot read Cargo's configuration: {error}{cause}"))
}

/// A file and those that it includes, the one that counts most first.
fn with_included(file: &Path) -> Vec<Table> {
    let (mut tables, mut work) = (Vec::new(), vec![file.to_owned()]);
    while let Some(file) = work.pop().filter(|_| tables.len() < MOST_INCLUDED) {
        let table: Table = fs::read_to_string(&file).ok().and_then(|text| text.parse().ok()).unwrap_or_default();
        let entries = table.get("include").and_then(Value::as_array).into_iter().flatten();
        let paths = entries.filter_map(|entry| entry.get("path").unwrap_or(entry).as_str());
        work.extend(paths.map(|path| file.with_file_name(path)));
        tables.push(table);
    }
    tables
}

/// The values of one of Cargo's options.
pub(super) fn values_of(option: &str, words: &[OsString]) -> Vec<String> {
    let mut words = words.iter().map(|word| word.to_string_lossy()).take_while(|word| word != "--");
    let mut values = Vec::new();
    while let Some(word) = words.next() {
        match word.strip_prefix(option) {
            Some("") => values.extend(words.next().map(String::from)),
            Some(rest) => values.extend(rest.strip_prefix('=').map(String::from)),
            None => {}
        }
    }
    values
}

/// A string, or an array of them.
fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(|item| item.as_str().map(String::from)).collect()
}
