//! Links as clang would, with llathe compiling whatever bitcode is among the inputs.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use llathe_driver::Error;
use llathe_passes::OptLevel;

use super::arguments::Kind;
use super::{Compiler, as_operand};
use crate::{Failure, ld, process, response_files};

/// How the lines start with which `clang -###` introduces itself, apart from that of its version.
const BANNER: [&str; 5] = ["Target:", "Thread model:", "InstalledDir:", "Build config:", "Configuration file:"];

impl Compiler<'_> {
    /// `objects` has what stands for each input.
    pub(super) fn link(&self, objects: &[Option<PathBuf>]) -> Result<(), Failure> {
        let mut jobs = self.jobs(objects)?.into_iter();
        let linker = jobs.next().ok_or_else(|| Error::input("clang names no linker to run"))?;
        let options = self.arguments.options.clone();
        // A link has no `-O` in many builds whose objects had one, so that is not taken to mean none.
        let level = self.arguments.level.filter(|&level| level != OptLevel::O0).unwrap_or_default();
        ld::link(linker[0].as_ref(), linker[1..].to_vec(), level, options, self.machine)?;
        // clang goes on with Binaryen, if that is installed.
        jobs.try_for_each(|job| process::run(Command::new(&job[0]).args(&job[1..])))
    }

    /// The commands that clang would run, none of which is empty.
    fn jobs(&self, objects: &[Option<PathBuf>]) -> Result<Vec<Vec<OsString>>, Failure> {
        let (arguments, mut words, mut flags) = (self.arguments, vec![OsString::from("-###")], 0);
        for (input, object) in arguments.inputs.iter().zip(objects) {
            words.extend_from_slice(&arguments.flags[flags..input.position]);
            words.extend(object.as_deref().map(as_operand));
            flags = input.position;
        }
        words.extend_from_slice(&arguments.flags[flags..]);
        words.extend(self.clang.library_path.clone());
        words.extend(arguments.output.iter().flat_map(|output| ["-o".into(), output.into()]));
        if arguments.inputs.iter().any(|input| input.kind != Kind::Linked) {
            words.push("-Qunused-arguments".into());
        }
        let (mut command, _file) = self.clang.command(&words)?;
        let ended = process::capture(command.stderr(Stdio::piped()))?;
        let (text, mut jobs, mut has_failed) = (String::from_utf8_lossy(&ended.stderr), Vec::new(), false);
        for line in text.split_inclusive('\n') {
            let is_job = line.starts_with(" \"");
            let is_banner = line.contains("clang version") || BANNER.iter().any(|start| line.starts_with(start));
            if arguments.has("-v") || !is_job && !is_banner {
                self.machine.tell(line.as_bytes());
            }
            has_failed |= !is_job && line.contains("error: ");
            jobs.extend(is_job.then(|| response_files::split(line)));
        }
        process::check(&command, ended.status)?;
        // Before version 17, `-###` succeeds whatever it has found.
        if has_failed { Err(Failure::Exit(1)) } else { Ok(jobs) }
    }
}
