//! Says how a format's ticks become seconds, where Assimp's rate or duration is missing or wrong.

use russimp_ng::sys::aiAnimation;

use super::scene::{Part, name};
use crate::model::{Code, Finding, Place};

/// The formats that store no rate are made at this one, by default: SMD by Valve's compiler, 3DS by 3D Studio.
const USUAL_FRAME_RATE: f64 = 30.0;
/// What Assimp's own tools assume of a file that does not say.
const ASSUMED_FRAME_RATE: f64 = 25.0;
/// What DirectX assumes of a file that does not say.
const DIRECTX_TICK_RATE: f64 = 4800.0;
/// With fewer ticks than this for each key, a DirectX file counts frames. At 120 Hz it would have 40.
const MIN_DIRECTX_TICKS_PER_KEY: f64 = 20.0;

#[derive(Clone, Copy)]
pub(super) struct Timing {
    ticks_per_second: f64,
    /// The tick at which the clip starts.
    start: f64,
    /// In seconds; none to end at the last key.
    pub duration: Option<f32>,
}

impl Timing {
    pub fn of(animation: Part<aiAnimation>, extension: &str, findings: &mut Vec<Finding>) -> Self {
        let channels = animation.node_channels();
        let ticks_per_second = match extension {
            "smd" | "3ds" => USUAL_FRAME_RATE,
            _ if animation.mTicksPerSecond > 0.0 => animation.mTicksPerSecond,
            _ => {
                let keys = channels.iter().map(|channel| channel.rotations().len().max(channel.translations().len()));
                let ticks_per_key = animation.mDuration / keys.max().unwrap_or(1) as f64;
                let counts_ticks = extension == "x" && ticks_per_key >= MIN_DIRECTX_TICKS_PER_KEY;
                let rate = if counts_ticks { DIRECTX_TICK_RATE } else { ASSUMED_FRAME_RATE };
                if animation.mDuration > 0.0 {
                    let message = format!("the file states no rate, so {rate} ticks a second are assumed");
                    findings.push(Finding::new(Code::InvalidTiming, Place::clip(&name(&animation.mName)), message));
                }
                rate
            }
        };
        // A capture numbers its frames from 1, or from wherever it was cut.
        let first_ticks = channels.iter().filter_map(|channel| Some(channel.translations().first()?.mTime));
        let start = first_ticks.reduce(f64::min).filter(|_| extension == "csm").unwrap_or(0.0);
        // For Half-Life, Assimp multiplies the frames by the rate. For CSM it may give a placeholder.
        let has_duration = animation.mDuration > 0.0 && !["mdl", "csm"].contains(&extension);
        Self {
            ticks_per_second,
            start,
            duration: has_duration.then(|| (animation.mDuration / ticks_per_second) as f32),
        }
    }

    pub fn seconds(self, tick: f64) -> f32 {
        // Assimp fills an empty track with one key, at tick 0.
        let tick = if self.start > 0.0 { tick.max(self.start) } else { tick };
        ((tick - self.start) / self.ticks_per_second) as f32
    }
}
