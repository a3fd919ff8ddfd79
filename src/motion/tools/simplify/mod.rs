//! Drops keys from a clip, within a bound on how far that moves any vertex.

mod changes;
mod decimator;
mod measure;
mod probes;
mod samples;
mod window;

use rayon::prelude::*;

use self::changes::{KeyChanges, changed};
use self::measure::largest_error;
use self::probes::Probes;
use self::samples::sample_times;
use self::window::Window;
use super::timing::with_end_keys;
use crate::animation::{Clip, Track};
use crate::motion::tracks::{Channel, TrackMap, TrackTable, duration_of, holds_still, map_tracks, with_tangents};
use crate::skinning::Deformer;

/// The share of the tolerance that is aimed at first, and the share that the measured error must be within. The
/// margins are for the times between samples, and for skins that do not blend linearly.
const FIRST_AIM: f32 = 0.97;
const ACCEPTED: f32 = 0.99;
/// Each aims lower by as much as the last one missed. The first nearly always does.
const ATTEMPTS: usize = 5;
/// The samples that one core takes at a time. The keys at their ends stay.
const WINDOW: usize = 1500;

/// A clip with fewer keys, and what that cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simplified {
    /// The clip.
    pub clip: Clip,
    /// The farthest that a vertex was measured to be from where the original has it, in metres.
    pub error: f32,
    /// The number of keys in the original.
    pub keys_before: usize,
    /// The number of keys in `clip`.
    pub keys_kept: usize,
}

/// Drops keys from a clip while no vertex moves farther than `tolerance` metres, at its keys or between them.
///
/// The clip is of the deformer's posed model. Keys go in the order of how little they matter. Those that stay are
/// adjusted to make up for them, but the first and last pose do not change. A track that only repeats the rest pose
/// goes altogether.
///
/// The result is then measured on every vertex, as the deformer moves it. In a model without meshes the joints count
/// instead. A joint that moves no vertex counts as if it held a small prop. Where no keys can go, the clip comes back
/// as it was.
///
/// ```
/// use rigview::skinning::{Deformer, Method};
///
/// let deformer = Deformer::new(rigview::import::load("assets/humanoid.glb")?, Method::Auto);
/// let simplified = rigview::motion::simplify(&deformer, &deformer.model().clips()[0], 0.005);
/// assert!(simplified.error <= 0.005 && simplified.keys_kept < simplified.keys_before);
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
pub fn simplify(deformer: &Deformer, clip: &Clip, tolerance: f32) -> Simplified {
    let model = deformer.posed_model();
    let (rest, keys_before) = (model.rest_pose(), clip.key_count());
    let prepared = map_tracks(&with_end_keys(clip), clip.duration, &Prepare);
    let mut table = TrackTable::new(&prepared, rest);
    for (tracks, rest) in table.nodes.iter_mut().zip(&rest.locals) {
        drop_if_at_rest(&mut tracks.translation, rest.translation);
        drop_if_at_rest(&mut tracks.rotation, rest.rotation);
        drop_if_at_rest(&mut tracks.scale, rest.scale);
    }
    table.morphs.iter_mut().zip(&rest.morph_weights).for_each(|(track, &rest)| drop_if_at_rest(track, rest));

    let (probes, times) = (Probes::new(model, &table), sample_times(clip, duration_of(clip), 1));
    let windows: Vec<&[f32]> =
        (0..times.len()).step_by(WINDOW).map(|first| &times[first..times.len().min(first + WINDOW + 1)]).collect();
    let mut aim = FIRST_AIM * tolerance;
    for _ in 0..ATTEMPTS {
        let simplify = |times: &&[f32]| Window::new(model, (&prepared, &table), &probes, times, aim).simplify();
        let changes: KeyChanges = windows.par_iter().flat_map_iter(simplify).collect();
        let simpler = changed(&table, &changes).into_clip(&clip.name, clip.duration);
        let keys_kept = simpler.key_count();
        if keys_kept >= keys_before {
            break;
        }
        let error = largest_error(deformer, [clip, &simpler], &sample_times(clip, duration_of(clip), 2));
        if error <= tolerance * ACCEPTED {
            return Simplified { clip: simpler, error, keys_before, keys_kept };
        }
        aim *= FIRST_AIM * FIRST_AIM * tolerance / error;
    }
    Simplified { clip: clip.clone(), error: 0.0, keys_before, keys_kept: keys_before }
}

/// Leaves one key of a track that holds still, and makes each key's part of a curve independent of its neighbours.
struct Prepare;

impl TrackMap for Prepare {
    fn apply<T: Channel>(&self, track: &Track<T>) -> Track<T> {
        if holds_still(track) {
            Track::from_keys(track.interpolation, track.keys().take(1))
        } else {
            with_tangents(track)
        }
    }
}

fn drop_if_at_rest<T: Channel>(track: &mut Track<T>, rest: T) {
    if track.len() == 1 && track.values()[0].is_near(rest) {
        *track = Track::default();
    }
}
