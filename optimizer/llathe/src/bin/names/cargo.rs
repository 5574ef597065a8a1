//! What Cargo starts for `cargo llathe`, with `llathe` as the first argument.

mod forward;

fn main() -> std::process::ExitCode {
    let mut words = std::env::args_os().skip(1).peekable();
    words.next_if(|word| word == "llathe");
    forward::to("cargo", words)
}
