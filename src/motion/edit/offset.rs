//! Applies the difference between two poses across a range of a clip.

use glam::Quat;

use super::clip_edit::ClipEdit;
use super::error::{EditError, clip_of, require_finite};
use super::key_edit::{KeyEdit, KeySpan};
use super::range::{EditRange, Fill};
use super::rewrite::rewrite;
use crate::animation::{Keyable, NodeTracks, Pose, Track};
use crate::model::Model;
use crate::motion::tracks::Channel;

/// Adds the change from the pose `from` to the pose `to` to a clip, across `range`. The motion goes on under it.
///
/// Only channels in which the poses differ are changed. A rotation is added in the space of the joint's parent.
/// Dense keys stay at their times, and a track of few keys gains some where the change eases.
///
/// ```
/// use rigview::glam::Quat;
/// use rigview::motion::edit::{EditRange, offset_pose};
///
/// let mut model = rigview::import::load("assets/humanoid.glb")?;
/// let mut bowed = model.rest_pose().clone();
/// bowed.locals[model.skeleton().find("Spine").unwrap().index()].rotation *= Quat::from_rotation_x(0.5);
///
/// let edits = offset_pose(&model, 0, EditRange::new(0.4..0.7, 0.3), model.rest_pose(), &bowed)?;
/// assert_eq!(edits.len(), 1);
/// for edit in edits {
///     edit.apply_to(&mut model);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn offset_pose(
    model: &Model,
    clip: usize,
    range: EditRange,
    from: &Pose,
    to: &Pose,
) -> Result<Vec<ClipEdit>, EditError> {
    let (source, rest) = (clip_of(model, clip)?, model.rest_pose());
    let offsets = Offsets { range: range.within(source.duration)?, duration: source.duration };
    for pose in [from, to] {
        if (pose.locals.len(), pose.morph_weights.len()) != (rest.locals.len(), rest.morph_weights.len()) {
            return Err(EditError::OtherModel("pose"));
        }
        require_finite("pose", pose.locals.iter().all(|local| local.is_finite()))?;
        require_finite("pose", pose.morph_weights.iter().all(|weight| weight.is_finite()))?;
    }

    let mut edits = Vec::new();
    for node in model.skeleton().nodes() {
        let [old, new, at_rest] = [from, to, rest].map(|pose| pose.locals[node.index()]);
        if old == new {
            continue;
        }
        let empty = NodeTracks::new(node);
        let tracks = source.node_tracks(node).unwrap_or(&empty);
        if new.translation != old.translation {
            let span = offsets.add(&tracks.translation, at_rest.translation, new.translation - old.translation);
            edits.push(KeyEdit::Translation(node, span));
        }
        if new.rotation != old.rotation {
            let turn = (new.rotation * old.rotation.inverse()).normalized().aligned_with(Quat::IDENTITY);
            let turned = |weight, value| Quat::IDENTITY.interpolate(turn, weight) * value;
            edits.push(KeyEdit::Rotation(node, offsets.apply(&tracks.rotation, at_rest.rotation, turned)));
        }
        if new.scale != old.scale {
            edits.push(KeyEdit::Scale(node, offsets.add(&tracks.scale, at_rest.scale, new.scale - old.scale)));
        }
    }
    let empty = Track::default();
    for (morph, (old, new)) in from.morph_weights.iter().zip(&to.morph_weights).enumerate() {
        if new != old {
            let track = source.morph_track(morph).unwrap_or(&empty);
            edits.push(KeyEdit::MorphWeight(morph, offsets.add(track, rest.morph_weights[morph], new - old)));
        }
    }
    Ok(edits.into_iter().map(|edit| ClipEdit::Keys(clip, edit)).collect())
}

/// Changes tracks by the weight of a range.
struct Offsets {
    range: EditRange,
    duration: f32,
}

impl Offsets {
    fn add<T: Channel>(&self, track: &Track<T>, rest: T, offset: T) -> KeySpan<T> {
        self.apply(track, rest, |weight, value| value + offset * weight)
    }

    /// `change` is given the range's weight and the track's value.
    fn apply<T: Channel>(&self, track: &Track<T>, rest: T, change: impl Fn(f32, T) -> T) -> KeySpan<T> {
        let times = self.range.key_times(&[track.times()], self.duration, Fill::Eases);
        rewrite(track, rest, &times, |index, value| change(self.range.weight(times[index], self.duration), value))
    }
}
