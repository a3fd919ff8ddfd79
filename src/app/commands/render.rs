//! `rigview render`: pictures and films, with no display.

use std::path::PathBuf;

use crate::app::args::SceneArgs;
use crate::app::role::Role;
use crate::app::show::{Show, Start};
use crate::app::{Result, cli, terminal};
use crate::export::Film;
use crate::gpu::Gpu;
use crate::render::Renderer;

/// A longer film must be asked for with `--frames`: it is more likely a clip with a stray key.
const MOST_FRAMES: f64 = 1e6;
const FASTEST_GIF: f64 = 50.0;

#[derive(clap::Args, Debug)]
pub struct RenderArgs {
    /// Model files or rig folders [default: the demo]
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// A .png for one picture; name_%04d.png, .gif or .mp4 for a film as long as the longest clip shown
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(RenderArgs { models, output, scene: args }: &RenderArgs) -> Result<()> {
    let (rate, is_sequence) = (args.stage.frame_rate, Film::is_sequence(output));
    if !is_sequence && args.stage.frames.as_ref().is_some_and(|frames| frames.end - frames.start > 1) {
        cli::wrong_call("several frames need an output such as name_%04d.png, name.gif or name.mp4");
    }
    let roles = Role::load_aloud(models, &args.motion)?;
    let mut show = Show::new(&roles, args, models.is_empty())?;
    show.note_sizes();
    if is_sequence && args.motion.clip.is_some() && show.close_the_loop() {
        terminal::note("the clips differ in length, so the shorter ones change speed to loop with the longest");
    }
    let length = if is_sequence { (show.period * rate).round().max(1.0) } else { 1.0 };
    if length > MOST_FRAMES && args.stage.frames.is_none() {
        return Err(format!("the film would have {length} frames; choose some with --frames").into());
    }
    let frames = args.stage.frames.clone().unwrap_or(0..length as u64);

    if rate > FASTEST_GIF && output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif")) {
        terminal::warn(format_args!("browsers slow down a GIF of more than {FASTEST_GIF} frames a second"));
    }
    let mut film = Film::create(output, rate)?;
    let gpu = Gpu::new(&args.device.gpu_options())?;
    let mut renderer = Renderer::new(&gpu)?;
    let (start, bar) = (Start::new(&show, args), terminal::Bar::new());
    for number in frames.clone() {
        bar.show("rendering", (number - frames.start) as usize, (frames.end - frames.start) as usize);
        roles.iter().try_for_each(|role| super::spare_sources(&film.path_of(number), &role.files))?;
        start.seek(&mut show, number as f64 / rate);
        film.push(number, &renderer.picture(&show.scene, &show.options, args.picture.size())?)?;
    }
    drop((renderer, bar));
    gpu.close()?;
    Ok(film.finish()?)
}
