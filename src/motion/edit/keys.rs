//! Deletes, moves, copies and pastes the keys of chosen tracks in a span of time.

use std::ops::RangeInclusive;

use super::clip_edit::ClipEdit;
use super::error::{EditError, clip_of, require_finite};
use super::key_edit::{KeyEdit, KeySpan};
use super::track_id::TrackId;
use crate::animation::{Clip, Key, Keyable, Track};
use crate::model::Model;
use crate::motion::tracks::TIME_TOLERANCE;

/// The keys that some tracks have in a span of time, as a box on a timeline selects them.
///
/// ```
/// use rigview::motion::edit::{KeySelection, TrackId, copy_keys, paste_keys};
///
/// let mut model = rigview::import::load("assets/humanoid.glb")?;
/// let head = TrackId::of_node(model.skeleton().find("Head").unwrap());
/// let selection = KeySelection::new(&model.clips()[0], head, 0.0..=0.5).unwrap();
///
/// let copied = copy_keys(&model, 0, &selection)?;
/// for edit in paste_keys(&model, 1, &copied, 0.1)?.edits {
///     edit.apply_to(&mut model);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct KeySelection {
    /// Sorted.
    tracks: Vec<TrackId>,
    times: RangeInclusive<f32>,
}

impl KeySelection {
    /// The keys that `tracks` have at `times` in `clip`; none if there are none.
    pub fn new(clip: &Clip, tracks: impl IntoIterator<Item = TrackId>, times: RangeInclusive<f32>) -> Option<Self> {
        let (mut with_keys, mut start, mut end) = (Vec::new(), f32::INFINITY, f32::NEG_INFINITY);
        for track in tracks {
            let keys = times_in(track.times(clip), &times);
            if let Some((first, last)) = keys.first().zip(keys.last()) {
                with_keys.push(track);
                (start, end) = (start.min(*first), end.max(*last));
            }
        }
        with_keys.sort();
        with_keys.dedup();
        (start <= end).then_some(Self { tracks: with_keys, times: start..=end })
    }

    /// The tracks that have selected keys.
    pub fn tracks(&self) -> &[TrackId] {
        &self.tracks
    }

    /// From the first selected key to the last.
    pub fn times(&self) -> RangeInclusive<f32> {
        self.times.clone()
    }

    /// The number of its keys in `clip`, over all its tracks.
    pub fn key_count(&self, clip: &Clip) -> usize {
        self.tracks.iter().map(|track| times_in(track.times(clip), &self.times).len()).sum()
    }
}

/// Keys that were copied, to be pasted into any clip of the same model.
#[derive(Clone, Debug, PartialEq)]
pub struct CopiedKeys {
    selection: KeySelection,
    /// One for each track, at the times that the keys had.
    keys: Vec<KeyEdit>,
    /// Of the model's nodes and morphs.
    counts: (usize, usize),
}

/// The edits that move or paste keys, and what they do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedKeys {
    /// To be applied in order. They lengthen the clip if keys pass its end.
    pub edits: Vec<ClipEdit>,
    /// The keys in their new place.
    pub selection: KeySelection,
    /// The other keys that lay in that span of those tracks, and give way.
    pub replaced: usize,
}

/// Deletes the selected keys of a clip.
pub fn delete_keys(model: &Model, clip: usize, selection: &KeySelection) -> Result<Vec<ClipEdit>, EditError> {
    clip_of(model, clip)?;
    let times = widened(&selection.times);
    let delete = |&track: &TrackId| match track {
        TrackId::Translation(node) => KeyEdit::Translation(node, KeySpan::new(times.clone(), Track::default())),
        TrackId::Rotation(node) => KeyEdit::Rotation(node, KeySpan::new(times.clone(), Track::default())),
        TrackId::Scale(node) => KeyEdit::Scale(node, KeySpan::new(times.clone(), Track::default())),
        TrackId::MorphWeight(morph) => KeyEdit::MorphWeight(morph, KeySpan::new(times.clone(), Track::default())),
    };
    Ok(selection.tracks.iter().map(|track| ClipEdit::Keys(clip, delete(track))).collect())
}

/// Copies the selected keys of a clip, with their tangents.
pub fn copy_keys(model: &Model, clip: usize, selection: &KeySelection) -> Result<CopiedKeys, EditError> {
    let (source, times) = (clip_of(model, clip)?, &selection.times);
    let copy = |&track: &TrackId| {
        Some(match track {
            TrackId::Translation(node) => {
                KeyEdit::Translation(node, copied(&source.node_tracks(node)?.translation, times))
            }
            TrackId::Rotation(node) => KeyEdit::Rotation(node, copied(&source.node_tracks(node)?.rotation, times)),
            TrackId::Scale(node) => KeyEdit::Scale(node, copied(&source.node_tracks(node)?.scale, times)),
            TrackId::MorphWeight(morph) => KeyEdit::MorphWeight(morph, copied(source.morph_track(morph)?, times)),
        })
    };
    let keys = selection.tracks.iter().filter_map(copy).collect();
    Ok(CopiedKeys { selection: selection.clone(), keys, counts: counts(model) })
}

/// Puts copied keys into the same tracks of a clip, the first of them at `time`.
pub fn paste_keys(model: &Model, clip: usize, copied: &CopiedKeys, time: f32) -> Result<PlacedKeys, EditError> {
    let target = clip_of(model, clip)?;
    require_finite("time", time.is_finite())?;
    if time < 0.0 {
        return Err(EditError::BeforeStart);
    }
    if copied.counts != counts(model) {
        return Err(EditError::OtherModel("copy"));
    }
    let (from, last) = copied.selection.times().into_inner();
    let selection = KeySelection { tracks: copied.selection.tracks.clone(), times: time..=time + (last - from) };
    let paste = |keys: &KeyEdit| match keys {
        KeyEdit::Translation(node, span) => KeyEdit::Translation(*node, shifted(span, from, &selection.times)),
        KeyEdit::Rotation(node, span) => KeyEdit::Rotation(*node, shifted(span, from, &selection.times)),
        KeyEdit::Scale(node, span) => KeyEdit::Scale(*node, shifted(span, from, &selection.times)),
        KeyEdit::MorphWeight(morph, span) => KeyEdit::MorphWeight(*morph, shifted(span, from, &selection.times)),
    };
    let mut edits: Vec<_> = copied.keys.iter().map(|keys| ClipEdit::Keys(clip, paste(keys))).collect();
    if *selection.times.end() > target.duration + TIME_TOLERANCE {
        edits.push(ClipEdit::SetDuration(clip, *selection.times.end()));
    }
    Ok(PlacedKeys { edits, replaced: selection.key_count(target), selection })
}

/// Moves the selected keys of a clip, so that the first of them is at `time`.
pub fn move_keys(model: &Model, clip: usize, selection: &KeySelection, time: f32) -> Result<PlacedKeys, EditError> {
    let mut placed = paste_keys(model, clip, &copy_keys(model, clip, selection)?, time)?;
    placed.edits.splice(..0, delete_keys(model, clip, selection)?);
    // Keys that have moved away do not give way.
    let (old, new) = (&selection.times, &placed.selection.times);
    let overlap =
        KeySelection { times: old.start().max(*new.start())..=old.end().min(*new.end()), ..selection.clone() };
    placed.replaced = placed.replaced.saturating_sub(overlap.key_count(clip_of(model, clip)?));
    Ok(placed)
}

fn counts(model: &Model) -> (usize, usize) {
    (model.skeleton().len(), model.morph_names().len())
}

/// With all that is on the same frames.
fn widened(times: &RangeInclusive<f32>) -> RangeInclusive<f32> {
    times.start() - TIME_TOLERANCE..=times.end() + TIME_TOLERANCE
}

fn times_in<'a>(keys: &'a [f32], times: &RangeInclusive<f32>) -> &'a [f32] {
    let (start, end) = widened(times).into_inner();
    let from_start = &keys[keys.partition_point(|&time| time < start)..];
    &from_start[..from_start.partition_point(|&time| time <= end)]
}

fn copied<T: Keyable>(track: &Track<T>, times: &RangeInclusive<f32>) -> KeySpan<T> {
    let keys = track.indices_in(&widened(times)).map(|index| track.key(index));
    KeySpan::new(times.clone(), Track::from_keys(track.interpolation, keys))
}

/// The keys of `span`, with the time `from` brought to the start of `times`.
fn shifted<T: Keyable>(span: &KeySpan<T>, from: f32, times: &RangeInclusive<f32>) -> KeySpan<T> {
    let keys = span.keys().keys().map(|key| Key { time: times.start() + (key.time - from), ..key });
    KeySpan::new(widened(times), Track::from_keys(span.keys().interpolation, keys))
}
