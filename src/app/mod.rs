//! The command line and the window. Only [`main`] is public.

mod args;
mod bench;
mod choices;
mod cli;
mod clip_args;
mod clip_changes;
mod commands;
mod error;
mod help;
mod loading;
mod look_args;
mod model_source;
mod output_path;
mod paths;
mod prop_args;
mod scene_file;
mod settings;
mod setup;
mod stage;
mod terminal;
mod value_parsers;
mod viewer;
mod vrm_baking;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::cli::{Cli, Command};
use self::error::Result;
use self::help::Detail;

/// Runs the `rigview` command with this process's arguments.
pub fn main() -> ExitCode {
    if let Some(status) = crate::import::serve_child() {
        return status;
    }
    let cli = parse_arguments();
    // Without the handler a signal still ends the program, only less tidily.
    ctrlc::set_handler(exit_on_signal).ok();
    match run(cli) {
        Ok(status) => status,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}

/// Ends the program if they ask for help, or are wrong.
fn parse_arguments() -> Cli {
    let detail = if std::env::args_os().any(|argument| argument == "-h") { Detail::Summary } else { Detail::Full };
    let matches = help::lay_out(Cli::command(), detail).get_matches();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn run(cli: Cli) -> Result<ExitCode> {
    match cli.command {
        None => viewer::run(cli.models, &cli.scene)?,
        Some(Command::Render(args)) => commands::render::run(&args)?,
        Some(Command::Pose(args)) => commands::pose::run(&args)?,
        Some(Command::Info(args)) => commands::info::run(&args)?,
        Some(Command::Check(args)) => return commands::check::run(&args),
        Some(Command::Diff(args)) => return Ok(commands::diff::run(&args)),
        Some(Command::Export(args)) => commands::export::run(&args)?,
        Some(Command::Bench(args)) => bench::run(&args)?,
        Some(Command::Completions { shell }) => terminal::print(cli::completions(shell))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn exit_on_signal() {
    crate::export::discard_unfinished();
    crate::gpu::exit_at_once(130)
}
