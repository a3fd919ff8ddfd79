//! Finds the faults that show only when a model moves: one file for each kind, and the measurements that they share.

mod body;
mod channel;
mod clip_name;
mod feet;
mod finding;
mod floor;
mod foot_paths;
mod loops;
mod pops;
mod slides;
mod stray_weights;
mod weight_islands;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use finding::{MotionFinding, Size};

use self::body::Body;
use self::feet::Feet;
use self::finding::Fault;
use self::foot_paths::FootPaths;
use crate::animation::Clip;
use crate::model::Model;
use crate::skinning::Progress;

/// Of one kind in one clip. The largest are listed, and the rest are counted.
const MAX_LISTED: usize = 8;

/// The model's pops, open loops, sliding feet and floor penetrations, by clip and time, and then its stray
/// weights. `progress` counts clips.
///
/// ```
/// use rigview::check::{self, Size};
/// use rigview::glam::Quat;
/// use rigview::model::Code;
///
/// let mut model = rigview::import::load("assets/humanoid.glb")?;
/// assert!(check::motion(&model, &|_, _| {}).is_empty());
///
/// let head = model.skeleton().find("Head").ok_or("no such joint")?;
/// let tracks = model.clips_mut()[0].nodes.iter_mut().find(|tracks| tracks.node == head).ok_or("no keys")?;
/// let rotation = tracks.rotation.sample(0.5).ok_or("no keys")?;
/// tracks.rotation.insert((0.5, rotation * Quat::from_rotation_y(0.5)));
///
/// let pop = &check::motion(&model, &|_, _| {})[0];
/// assert_eq!((pop.finding.code, pop.clip, pop.joint), (Code::Pop, Some(0), head));
/// assert!(matches!(pop.size, Size::Degrees(28.0..29.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn motion(model: &Model, progress: Progress) -> Vec<MotionFinding> {
    let (done, total) = (AtomicUsize::new(0), model.clips().len());
    progress(0, total);
    let Some(body) = Body::new(model) else {
        progress(total, total);
        return Vec::new();
    };
    let feet = Feet::find(&body);
    let check_clip = |(index, clip)| {
        let body = &body;
        let faults = clip_faults(body, feet.as_ref(), clip);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
        faults.into_iter().map(move |fault| fault.in_clip(body, index))
    };
    let mut findings: Vec<_> = model.clips().par_iter().enumerate().flat_map_iter(check_clip).collect();
    findings.extend(stray_weights::find(&body));
    findings
}

fn clip_faults(body: &Body, feet: Option<&Feet>, clip: &Clip) -> Vec<Fault> {
    if !(0.0..=f32::MAX).contains(&clip.duration) {
        return Vec::new();
    }
    let mut faults = largest(pops::find(body, clip));
    faults.extend(loops::find(body, clip));
    if let Some(feet) = feet {
        let paths = FootPaths::new(body, feet, clip);
        faults.extend(largest(slides::find(body, feet, &paths)));
        faults.extend(largest(floor::find(body, feet, &paths, &clip.name)));
    }
    faults.sort_by(|a, b| a.time.total_cmp(&b.time));
    faults
}

fn largest(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by(|a, b| b.severity.total_cmp(&a.severity));
    let unlisted = faults.len().saturating_sub(MAX_LISTED);
    faults.truncate(MAX_LISTED);
    if let Some(last) = faults.last_mut().filter(|_| unlisted > 0) {
        last.message += &format!(" (and {unlisted} smaller in this clip)");
    }
    faults
}
