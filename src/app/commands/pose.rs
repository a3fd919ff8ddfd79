//! `rigview pose`: the deformed mesh as OBJ.

use std::path::PathBuf;

use crate::animation::Player;
use crate::app::args::{DeviceArgs, MotionArgs};
use crate::app::choices::{BackendName, PosingName};
use crate::app::error::Result;
use crate::app::{loading, output_path, terminal};
use crate::export;
use crate::gpu::{Gpu, GpuError};
use crate::render::{RenderOptions, Renderer};
use crate::scene::Actor;
use crate::skinning::Instance;

#[derive(clap::Args, Debug)]
pub struct PoseArgs {
    /// A model file or rig folder
    model: PathBuf,
    /// The OBJ file to write, or - for stdout
    #[arg(long, short, value_name = "FILE.obj")]
    output: PathBuf,
    #[command(flatten)]
    motion: MotionArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &PoseArgs) -> Result<()> {
    output_path::require_extension(&args.output, "obj")?;
    let mut options = args.motion.load_options();
    options.importer = options.importer.defer_textures(true);
    let mut models =
        loading::load_for_command(std::slice::from_ref(&args.model), &options, &args.motion.clip_choice())?;
    let loaded = models.pop().ok_or("there is no model")?;
    output_path::require_not_source(&args.output, &loaded.source_files)?;
    if loaded.deformer.model().meshes().is_empty() {
        return Err(format!("{} has a skeleton but no mesh to pose", args.model.display()).into());
    }
    for path in loaded.deformer.model().all_outside().flat_map(|outside| &outside.data) {
        terminal::warn(format_args!("the mesh uses data from {}, which is outside the model's folder", path.display()));
    }
    let clip = args.motion.clip_choice().find_in(loaded.deformer.posed_model()).unwrap_or(0);
    let player = if args.motion.rest { Player::REST } else { Player::once_at(clip, args.motion.time.unwrap_or(0.0)) };
    let actor = Actor::new(loaded.deformer);
    let instance = Instance { player, ..Instance::default() };

    let vertices = match open_gpu(args)? {
        Some(gpu) => {
            let options = RenderOptions { posing: args.device.posing.into(), ..RenderOptions::default() };
            let vertices = Renderer::new(&gpu)?.deform(&actor, &instance, &options)?;
            gpu.close()?;
            vertices
        }
        None => actor.deformer().deformed(&actor.baked_rig().palette(&instance)),
    };
    Ok(export::obj(&args.output, actor.deformer().model(), &vertices)?)
}

/// None for the CPU, which also serves where there is no device and nothing asked for one.
fn open_gpu(PoseArgs { motion, device, .. }: &PoseArgs) -> Result<Option<Gpu>> {
    if motion.backend == Some(BackendName::Cpu) {
        return Ok(None);
    }
    let gpu_requested = motion.backend.is_some() || device.device.is_some() || device.posing == PosingName::Gpu;
    match Gpu::new(&device.gpu_options()) {
        Err(GpuError::NoDriver(_) | GpuError::Unsuitable(_)) if !gpu_requested => {
            terminal::warn("there is no usable Vulkan device, so the CPU deforms the mesh");
            Ok(None)
        }
        other => Ok(Some(other?)),
    }
}
