//! Says how two exports of one rig differ: in their joints, in their clips, and in how far apart they move.
//!
//! Joints and clips are paired by name and vertices by position, so neither the order of vertices nor the format matters.
//!
//! ```
//! use rigview::diff::{self, Options};
//!
//! let glb = rigview::import::load("assets/insect.glb")?;
//! let fbx = rigview::import::load("assets/insect.fbx")?;
//! let mut options = Options::default();
//! options.clip = Some("Crawl".into());
//! assert!(diff::compare(&glb, &fbx, &options, &|_, _| {})?.is_same());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod comparer;
mod joints;
mod pairing;
mod point_tree;
mod report;
mod skin;
mod times;

pub use report::{ClipDiff, Diff, Distance, MeshVertex};
#[cfg(feature = "window")]
pub(crate) use {pairing::pair_clips, pairing::pair_clips_by_name, report::length_text};

use self::comparer::Comparer;
use crate::model::Model;
use crate::skinning::Progress;

/// What to compare, and how closely. Start from the default, and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Only the clip with this name or index in the first model, or else in the second.
    pub clip: Option<String>,
    /// In metres. Points that stay this near together move alike. The default is a millimetre.
    pub tolerance: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self { clip: None, tolerance: 0.001 }
    }
}

/// Why two models cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiffError {
    /// Neither model has the clip that was asked for.
    #[error("there is no clip {0:?} in either model")]
    NoSuchClip(String),
}

/// Plays each clip that the two share, and finds where they are furthest apart. `progress` counts clips.
pub fn compare(a: &Model, b: &Model, options: &Options, progress: Progress) -> Result<Diff, DiffError> {
    let partners = pairing::pair_clips(a, b);
    let all_pairs: Vec<[usize; 2]> = (0..).zip(&partners).filter_map(|(own, &other)| Some([own, other?])).collect();
    let unpaired_in_b = (0..b.clips().len()).filter(|&clip| !partners.contains(&Some(clip)));
    let mut clips: Vec<[Option<usize>; 2]> = (0..).zip(&partners).map(|(own, &other)| [Some(own), other]).collect();
    clips.extend(unpaired_in_b.map(|clip| [None, Some(clip)]));
    if let Some(name) = &options.clip {
        let mut found = [a, b].into_iter().enumerate().filter_map(|(side, model)| Some((side, model.find_clip(name)?)));
        let (side, wanted) = found.next().ok_or_else(|| DiffError::NoSuchClip(name.clone()))?;
        clips.retain(|pair| pair[side] == Some(wanted));
    }

    let comparer = Comparer::new([a, b], &all_pairs, options.tolerance);
    let mut diff = comparer.empty_diff();
    for (done, &pair) in clips.iter().enumerate() {
        progress(done, clips.len());
        match pair {
            [Some(own), Some(other)] => diff.clips.push(comparer.clip([own, other])),
            [own, other] => {
                diff.unpaired_clips[0].extend(own.map(|clip| a.clips()[clip].name.clone()));
                diff.unpaired_clips[1].extend(other.map(|clip| b.clips()[clip].name.clone()));
            }
        }
    }
    progress(clips.len(), clips.len());
    Ok(diff)
}
