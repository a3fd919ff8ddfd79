//! Repeats a workload, and takes the median of its times.

use std::time::{Duration, Instant};

use super::args::BenchArgs;
use crate::app::error::Result;

/// These are not timed, so that caches are warm and pipelines built.
const WARM_UP_ROUNDS: usize = 3;
/// Without `--frames`, rounds are timed for this long, and at least [`MIN_ROUNDS`] times.
const MIN_DURATION: Duration = Duration::from_secs(2);
const MIN_ROUNDS: usize = 7;

/// The time of each round after the warm-up. `round` is given its number.
pub fn time_rounds(args: &BenchArgs, mut round: impl FnMut(usize) -> Result<()>) -> Result<Vec<Duration>> {
    (0..WARM_UP_ROUNDS).try_for_each(&mut round)?;
    let start = Instant::now();
    let is_enough = |rounds: usize| match &args.scene.stage.frames {
        Some(frames) => rounds as u64 >= frames.end - frames.start,
        None => rounds >= MIN_ROUNDS && start.elapsed() >= MIN_DURATION,
    };
    let mut times = Vec::new();
    while !is_enough(times.len()) {
        let round_start = Instant::now();
        round(WARM_UP_ROUNDS + times.len())?;
        times.push(round_start.elapsed());
    }
    Ok(times)
}

pub fn median_seconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(0.0, Duration::as_secs_f64)
}

/// To three decimal places.
pub fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
