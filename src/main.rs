//! The `rigview` command.

fn main() -> std::process::ExitCode {
    rigview::app::main()
}
