//! The command line and the window. Only [`main`] is public.

mod allocator;
mod args;
mod bench;
mod cli;
mod commands;
mod lamps;
mod role;
mod show;
mod terminal;
mod values;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

use self::cli::{Cli, Command};

/// An error's text is one line for a person, and names the cause.
type Error = Box<dyn std::error::Error + Send + Sync>;
type Result<T> = std::result::Result<T, Error>;

/// Runs the `rigview` command with this process's arguments.
pub fn main() -> ExitCode {
    if let Some(status) = crate::import::serve_child() {
        return status;
    }
    let cli = Cli::parse();
    // Not in the window, where what is kept adds up as models are reloaded.
    if matches!(cli.command, Some(Command::Render(_) | Command::Bench(_))) {
        allocator::keep_freed_memory();
    }
    // Without the handler a signal still ends the program, only less tidily.
    ctrlc::set_handler(interrupted).ok();
    match run(cli) {
        Ok(status) => status,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<ExitCode> {
    match cli.command {
        None => viewer::run(cli.models, cli.scene)?,
        Some(Command::Render(args)) => commands::render::run(&args)?,
        Some(Command::Pose(args)) => commands::pose::run(&args)?,
        Some(Command::Info(args)) => commands::info::run(&args)?,
        Some(Command::Check(args)) => return commands::check::run(&args),
        Some(Command::Export(args)) => commands::export::run(&args)?,
        Some(Command::Bench(args)) => bench::run(&args)?,
        Some(Command::Completions { shell }) => terminal::print(cli::completions(shell))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn interrupted() {
    crate::export::discard_unfinished();
    crate::gpu::exit_at_once(130)
}
