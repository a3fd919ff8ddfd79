//! The options of `rigview bench`.

use std::path::PathBuf;

use crate::app::args::SceneArgs;
use crate::math::Simd;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Workload {
    Frame,
    Pose,
    Skin,
    Retarget,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum SimdName {
    Best,
    Avx2,
    Portable,
}

impl From<SimdName> for Simd {
    fn from(name: SimdName) -> Self {
        match name {
            SimdName::Best => Self::Best,
            SimdName::Avx2 => Self::Avx2,
            SimdName::Portable => Self::Portable,
        }
    }
}

#[derive(clap::Args, Debug)]
pub struct BenchArgs {
    /// frame:    a whole frame of a crowd, with the wait for the device
    /// pose:     posing a crowd on the CPU
    /// skin:     skinning one mesh on the CPU
    /// retarget: loading the --anim files, and retargeting their clips
    #[arg(verbatim_doc_comment, hide_possible_values = true)]
    pub work: Workload,
    /// A model file or rig folder, or for `frame` a scene file [default: the demo's humanoid; for `skin`, 20,000 vertices with four influences]
    pub model: Option<PathBuf>,
    /// How many threads pose and skin [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// For `frame`: save a frame here
    #[arg(long, short, value_name = "FILE.png")]
    pub output: Option<PathBuf>,
    /// For `frame`: smooth edges, as the window does
    #[arg(long, conflicts_with = "no_antialias")]
    pub antialias: bool,
    /// For `frame`: draw ambient occlusion, as the window does
    #[arg(long, conflicts_with = "no_occlusion")]
    pub occlusion: bool,
    /// For `pose`: give each instance a new random time in every round
    #[arg(long)]
    pub random_times: bool,
    /// For `pose`: each instance blends this many clips, each at its own time
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..))]
    pub layers: u8,
    /// For `pose` and `skin`: the widest instructions to use
    #[arg(long, value_name = "best|avx2|portable", default_value = "best", hide_possible_values = true)]
    pub simd: SimdName,
    #[command(flatten)]
    pub scene: SceneArgs,
}
