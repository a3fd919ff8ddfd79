//! `rigview check`: faults in files, for a person or a CI job.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::app::args::ImporterArgs;
use crate::app::error::Result;
use crate::app::terminal;
use crate::app::value_parsers::at_least_one;
use crate::check::{self, Budget, Options};

#[derive(clap::Args, Debug)]
pub struct CheckArgs {
    /// Model files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also find pops, open loops, sliding feet, floor penetration and stray weights
    #[arg(long)]
    motion: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Report a skin with more joints than this
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    max_joints: Option<usize>,
    /// Report a vertex that more joints than this move
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    max_influences: Option<usize>,
    #[command(flatten)]
    importer: ImporterArgs,
}

pub fn run(args: &CheckArgs) -> Result<ExitCode> {
    let budget = Budget { max_joints: args.max_joints, max_influences: args.max_influences };
    let options = Options { budget, motion: args.motion };
    let bar = terminal::ProgressBar::new();
    let report = check::paths_with(&args.importer.importer(), &args.paths, options, &|done, total| {
        bar.show("checking", done, total)
    });
    drop(bar);
    if args.json {
        terminal::print_json(&report)?;
    } else {
        terminal::print(&report)?;
    }
    Ok(if report.passed(args.strict) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
