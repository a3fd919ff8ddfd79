//! `rigview diff`: how two exports of a rig differ.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::app::args::ImporterArgs;
use crate::app::error::Result;
use crate::app::value_parsers::distance;
use crate::app::{loading, terminal, vrm_baking};
use crate::diff::{self, Options};
use crate::message::quoted_list;

/// Status 1 says that the models differ, so an error has the status of a usage error.
const ERROR_STATUS: u8 = 2;

#[derive(clap::Args, Debug)]
pub struct DiffArgs {
    /// A model file or rig folder
    #[arg(value_name = "A")]
    a: PathBuf,
    /// Another export of the same rig, in any format
    #[arg(value_name = "B")]
    b: PathBuf,
    /// Compare only this clip, by name or index
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// How far apart a joint or a vertex may be
    #[arg(long, value_name = "METRES", value_parser = distance, default_value_t = Options::default().tolerance)]
    tolerance: f32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    importer: ImporterArgs,
}

pub fn run(args: &DiffArgs) -> ExitCode {
    match compare(args) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            terminal::error(&error);
            ExitCode::from(ERROR_STATUS)
        }
    }
}

/// Prints the differences. True if the two move alike.
fn compare(args: &DiffArgs) -> Result<bool> {
    let importer = args.importer.importer();
    let load =
        |path| loading::import_one(path, &importer, &[]).map(|own| vrm_baking::for_playing(&own.model.into(), None));
    let (a, b) = (load(&args.a)?, load(&args.b)?);
    loading::warn_of_findings(&args.a, &a);
    loading::warn_of_findings(&args.b, &b);

    let options = Options { clip: args.clip.clone(), tolerance: args.tolerance };
    let bar = terminal::ProgressBar::new();
    let diff = diff::compare(&a, &b, &options, &|done, total| bar.show("comparing", done, total)).map_err(|error| {
        format!("{error}; the clips of A are: {}", quoted_list(a.clips().iter().map(|clip| clip.name.as_str())))
    })?;
    drop(bar);
    if args.json {
        terminal::print_json(&diff)?;
    } else {
        terminal::print(&diff)?;
    }
    Ok(diff.is_same())
}
