//! Humanoid detection, retargeting, the clip tools, the checks of motion and `diff`, on rigs and clips that are
//! generated from seeds.
//!
//! `RIGVIEW_SEEDS=500..2000` tries other seeds than the usual ones.

#[allow(dead_code)]
#[path = "../common/rigs.rs"]
mod rigs;

mod detection;
mod diff;
mod faults;
mod generator;
mod measures;
mod planted;
mod recording;
mod retargeting;
mod self_check;
mod tools;

use std::ops::Range;

use rayon::prelude::*;

/// Runs `check` for each seed, and fails with all the faults that it returns.
#[track_caller]
fn for_each_seed(usual: Range<u64>, check: impl Fn(u64) -> Result<(), String> + Sync) {
    let seeds = std::env::var("RIGVIEW_SEEDS").map_or(usual, |text| {
        let (start, end) = text.split_once("..").expect("RIGVIEW_SEEDS is START..END");
        start.parse().unwrap()..end.parse().unwrap()
    });
    let fault = |seed| check(seed).err().map(|fault| format!("seed {seed}: {fault}"));
    let faults: Vec<String> = seeds.clone().into_par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{} of {} seeds fail\n{}", faults.len(), seeds.count(), faults.join("\n"));
}
