//! Writes the manual pages and shell completions under a folder, laid out as in `/usr/share`.

use std::path::PathBuf;
use std::{env, fs, io};

use clap_complete::Shell;

fn main() -> io::Result<()> {
    let share = PathBuf::from(env::args_os().nth(1).ok_or_else(|| io::Error::other("name the folder to write to"))?);
    let folder = |path: &str| fs::create_dir_all(share.join(path)).map(|()| share.join(path));
    clap_mangen::generate_to(llathe_cli::command(), folder("man/man1")?)?;
    for (shell, path) in [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Fish, "fish/vendor_completions.d"),
        (Shell::Zsh, "zsh/site-functions"),
    ] {
        clap_complete::generate_to(shell, &mut llathe_cli::command(), "llathe", folder(path)?)?;
    }
    Ok(())
}
