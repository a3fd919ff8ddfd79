//! `rigview export`: a model and its clips as one GLB.

use std::path::PathBuf;

use super::export_clips::ExportClipArgs;
use crate::app::args::ImportArgs;
use crate::app::error::Result;
use crate::app::prop_args::PropArgs;
use crate::app::value_parsers::at_least_one;
use crate::app::{loading, output_path, terminal, vrm_baking};
use crate::export::{self, Glb, GlbOptions};

#[derive(clap::Args, Debug)]
pub struct ExportArgs {
    /// A model file or rig folder
    model: PathBuf,
    /// The GLB file to write, or - for stdout; that of a VRM may be named .vrm
    #[arg(long, short, value_name = "FILE.glb")]
    output: PathBuf,
    #[command(flatten)]
    import: ImportArgs,
    #[command(flatten)]
    props: PropArgs,
    /// Split meshes into pieces whose skins have at most this many joints
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    max_joints: Option<usize>,
    /// Keep only this many of each vertex's weights, and report the largest error that this causes
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    max_influences: Option<usize>,
    /// Allow the output to replace a file that the model was read from
    #[arg(long)]
    overwrite_source: bool,
    #[command(flatten)]
    clips: ExportClipArgs,
}

pub fn run(args: &ExportArgs) -> Result<()> {
    let is_named = |extension| output_path::require_extension(&args.output, extension).is_ok();
    if !is_named("vrm") && !is_named("vrma") {
        output_path::require_extension(&args.output, "glb")?;
    }
    let mut loaded = loading::import_one(&args.model, &args.import.importer(), &args.import.anim)?;
    // Before the props, which number the joints anew.
    args.clips.apply(&args.model, &mut loaded.model)?;
    args.props.apply(std::slice::from_mut(&mut loaded), &args.import.importer().defer_textures(true))?;
    loading::warn_of_findings(&args.model, &loaded.model);
    let extension = Glb::extension_for(&loaded.model);
    if !is_named("glb") && !is_named(extension) {
        let (output, model) = (args.output.display(), args.model.display());
        return Err(format!("cannot write {output}: {model} has no VRM data of that kind; name it .{extension}").into());
    }
    if !args.overwrite_source {
        output_path::require_not_source(&args.output, &loaded.files)
            .map_err(|error| format!("{error}, or add --overwrite-source"))?;
    }
    vrm_baking::for_saving(&mut loaded.model, &args.output).iter().for_each(terminal::warn);
    let simplified = args.clips.simplify(&mut loaded.model);
    let options = GlbOptions { max_joints: args.max_joints, max_influences: args.max_influences };
    let report = export::glb(&args.output, &loaded.model, options)?;
    report.warnings.iter().for_each(terminal::warn);
    if let Some(summary) = simplified {
        terminal::print_beside(Some(&args.output), summary)?;
    }
    match report.influence_error {
        Some(metres) => terminal::print_beside(
            Some(&args.output),
            format_args!("largest error from dropped influences: {metres:.6} m"),
        ),
        None => Ok(()),
    }
}
