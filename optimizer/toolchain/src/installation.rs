//! Where llathe's own files are.

use std::path::PathBuf;
use std::{env, io};

/// How the running llathe was installed.
#[derive(Clone, Debug)]
pub enum Installation {
    /// It is the program of this process.
    Executable,
    /// It is a library that a script has loaded, as in the Python package.
    Library {
        /// The `llathe` that starts it, which has `llathe-ld` beside it.
        script: PathBuf,
        /// The library's file.
        library: PathBuf,
    },
}

impl Installation {
    /// What other programs start to run `llathe`.
    pub(crate) fn program(&self) -> io::Result<PathBuf> {
        if let Self::Library { script, .. } = self { Ok(script.clone()) } else { env::current_exe() }
    }

    /// The file that has the compiler's code.
    pub(crate) fn code(&self) -> io::Result<PathBuf> {
        if let Self::Library { library, .. } = self { Ok(library.clone()) } else { env::current_exe() }
    }
}
