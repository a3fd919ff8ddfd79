//! `rigview bench`: times one kind of work, and prints the median.

mod frame;
mod pose;
mod skin;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::args::SceneArgs;
use super::{Result, terminal};
use crate::math::Simd;

/// Rounds that are not timed, so that caches are warm and pipelines built.
const WARM_UP: usize = 3;
/// Without `--frames`, rounds are timed for this long, and at least [`FEWEST_ROUNDS`] times.
const TIMED_FOR: Duration = Duration::from_secs(2);
const FEWEST_ROUNDS: usize = 7;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Work {
    /// A whole frame of a crowd: posing, recording and the wait for the device
    Frame,
    /// Posing a crowd on the CPU
    Pose,
    /// Skinning one mesh on the CPU
    Skin,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Instructions {
    Best,
    Avx2,
    Portable,
}

impl From<Instructions> for Simd {
    fn from(instructions: Instructions) -> Self {
        match instructions {
            Instructions::Best => Self::Best,
            Instructions::Avx2 => Self::Avx2,
            Instructions::Portable => Self::Portable,
        }
    }
}

#[derive(clap::Args, Debug)]
pub struct BenchArgs {
    /// What to time
    work: Work,
    /// A model file or rig folder [default: the demo's humanoid; for `skin`, 20,000 vertices with four influences]
    model: Option<PathBuf>,
    /// How many threads pose and skin [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// For `frame`: save a frame here
    #[arg(long, short, value_name = "FILE.png")]
    output: Option<PathBuf>,
    /// For `pose`: give each instance a new random time in every round
    #[arg(long)]
    random_times: bool,
    /// For `pose` and `skin`: the widest instructions to use
    #[arg(long, default_value = "best")]
    simd: Instructions,
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(args: &BenchArgs) -> Result<()> {
    if args.output.is_some() && !matches!(args.work, Work::Frame) {
        super::cli::wrong_call("only `bench frame` has a picture for --output");
    }
    // Zero threads means one for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0).into()).build()?;
    let mut figures = pool.install(|| match args.work {
        Work::Frame => frame::run(args),
        Work::Pose => pose::run(args),
        Work::Skin => skin::run(args),
    })?;
    figures["threads"] = pool.current_num_threads().into();
    figures["peak_memory_mib"] = peak_memory_mib().into();
    match figures.as_object() {
        Some(figures) if !args.json => terminal::print(as_text(figures, "")),
        _ => terminal::print_json(&figures),
    }
}

/// The time of each round after the warm-up. `round` is given its number.
fn time_rounds(args: &BenchArgs, mut round: impl FnMut(usize) -> Result<()>) -> Result<Vec<Duration>> {
    (0..WARM_UP).try_for_each(&mut round)?;
    let wanted = args.scene.stage.frames.as_ref().map(|frames| (frames.end - frames.start) as usize);
    let (start, mut times) = (Instant::now(), Vec::new());
    while wanted.map_or(times.len() < FEWEST_ROUNDS || start.elapsed() < TIMED_FOR, |wanted| times.len() < wanted) {
        let before = Instant::now();
        round(WARM_UP + times.len())?;
        times.push(before.elapsed());
    }
    Ok(times)
}

/// The most that the process has held, where Linux's `/proc` tells. A real GPU's own memory is not in it.
fn peak_memory_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kib.trim().parse::<u64>().ok()? / 1024)
}

/// In seconds.
fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(0.0, Duration::as_secs_f64)
}

/// To three decimal places.
fn rounded(figure: f64) -> f64 {
    (figure * 1e3).round() / 1e3
}

fn as_text(figures: &Map<String, Value>, indent: &str) -> String {
    let line = |(name, value): (&String, &Value)| match value {
        Value::Object(inner) => format!("{name}\n{}", as_text(inner, "  ")),
        Value::String(text) => format!("{name:<20} {text}\n"),
        _ => format!("{:<20} {value}\n", format!("{indent}{name}")),
    };
    figures.iter().map(line).collect()
}
