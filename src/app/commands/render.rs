//! `rigview render`: pictures and films, with no display.

use std::path::PathBuf;

use crate::app::args::SceneArgs;
use crate::app::error::{Result, exit_with_usage_error};
use crate::app::setup::Setup;
use crate::app::stage::{InitialState, Stage, cycles};
use crate::app::{loading, output_path, paths, terminal};
use crate::export::Film;
use crate::gpu::Gpu;
use crate::render::Renderer;

/// A longer film must be asked for with `--frames`: it is more likely a clip with a stray key.
const MAX_FRAMES: f64 = 1e6;
const MAX_GIF_RATE: f64 = 50.0;

#[derive(clap::Args, Debug)]
pub struct RenderArgs {
    /// Model files or rig folders, or one scene file [default: the demo]
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// A .png, or - for stdout, for one picture; name_%04d.png, .gif or .mp4 for a film as long as the longest clip shown
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(RenderArgs { models: files, output, scene: args }: &RenderArgs) -> Result<()> {
    let (rate, is_sequence) = (args.stage.frame_rate, Film::is_sequence(output));
    if !is_sequence && args.stage.frames.as_ref().is_some_and(|frames| frames.end - frames.start > 1) {
        exit_with_usage_error("several frames need an output such as name_%04d.png, name.gif or name.mp4");
    }
    let setup = Setup::new(files, args)?;
    let (models, description) = (setup.load_models()?, setup.description()?);
    loading::require_few_enough_clips(&models, &description)?;
    let loops_clip = args.motion.clip.is_some() && description.duration.is_none() && !description.wander;
    let mut stage = Stage::new(&models, description, setup.settings.render, args.picture.size());
    stage.require_weights_joint()?;
    stage.note_if_rescaled();
    if is_sequence && loops_clip && cycles::fit_to_period(&mut stage.scene, stage.period) {
        terminal::note("the clips differ in length, so the shorter ones change speed to loop with the longest");
    }
    let length = if is_sequence { (stage.period * rate).round().max(1.0) } else { 1.0 };
    if length > MAX_FRAMES && args.stage.frames.is_none() {
        return Err(format!("the film would have {length} frames; choose some with --frames").into());
    }
    let frames = args.stage.frames.clone().unwrap_or(0..length as u64);

    if rate > MAX_GIF_RATE && paths::has_extension(output, "gif") {
        terminal::warn(format_args!("browsers slow down a GIF of more than {MAX_GIF_RATE} frames a second"));
    }
    let mut film = Film::create(output, rate)?;
    let gpu = Gpu::new(&args.device.gpu_options())?;
    let mut renderer = Renderer::new(&gpu)?;
    let initial = InitialState::of(&stage);
    let bar = terminal::ProgressBar::new();
    for number in frames.clone() {
        bar.show("rendering", (number - frames.start) as usize, (frames.end - frames.start) as usize);
        for model in &models {
            output_path::require_not_source(&film.path_of(number), &model.source_files)?;
        }
        initial.seek(&mut stage, number as f64 / rate);
        film.push(number, &renderer.picture(&stage.scene, &stage.options, args.picture.size())?)?;
    }
    drop(bar);
    renderer.take_notes().into_iter().for_each(terminal::note);
    drop(renderer);
    gpu.close()?;
    Ok(film.finish()?)
}
