//! Turns a changed pose or a pin into an edit across the selected range, and says what it did.

use super::Editor;
use crate::animation::{NodeId, Pose};
use crate::app::viewer::notices::Refusal;
use crate::motion::ClipEdit;
use crate::motion::edit::{EditError, EditRange, LimbEdit, TrackId, move_limb, offset_pose, pin_limb};

/// In metres. A limb that misses by less is not worth a word.
const NOTABLE_DISTANCE: f32 = 0.001;

impl Editor<'_> {
    /// Applies the change of pose across the range or, among dense keys, around the playhead. False if neither
    /// is called for, and a plain key will do.
    pub(super) fn edit_across_range(&mut self, original: &Pose, edited: &Pose) -> bool {
        let selected = self.selected();
        let (Some(index), Some(clip), time) = (selected.player().clip, selected.clip(), selected.time()) else {
            return false;
        };
        let is_dense = || changed_tracks(original, edited).any(|track| track.is_dense_at(clip, time));
        let around_playhead = || (self.tools.ease > 0.0 && is_dense()).then_some(time..time);
        let Some(times) = self.selection.range().or_else(around_playhead) else { return false };

        let (model, range) = (selected.model(), self.tools.edit_range(selected, times));
        let edit = match self.tools.limb().zip(self.tools.limb_offset) {
            Some((limb, offset)) => move_limb(model, index, range, limb, time, offset).map(with_remarks),
            None => offset_pose(model, index, range, original, edited).map(|edits| (edits, String::new())),
        };
        self.finish_range_edit("changed", range, time, edit);
        true
    }

    /// Holds the end of the selected limb across the range, where it is at the playhead.
    pub(super) fn pin_limb(&mut self) -> Result<(), Refusal> {
        let times = self.selection.range().ok_or(Refusal("select a range of the timeline to pin over"))?;
        let time = self.playback.pause_for_edit(&mut self.stage.scene, self.selection).clamp(times.start, times.end);
        let selected = self.selected();
        let (limb, clip) = self.tools.limb().zip(selected.player().clip).ok_or(Refusal("select a hand or a foot"))?;
        let range = self.tools.edit_range(selected, times);
        let edit = pin_limb(selected.model(), clip, range, limb, time).map(with_remarks);
        self.finish_range_edit(&format!("pinned as on frame {}, for", self.playback.frame_at(time)), range, time, edit);
        Ok(())
    }

    /// The playhead goes into the range, where the change can be seen.
    fn finish_range_edit(
        &mut self,
        verb: &str,
        range: EditRange,
        time: f32,
        edit: Result<(Vec<ClipEdit>, String), EditError>,
    ) {
        let (edits, remarks) = match edit {
            Ok(edit) => edit,
            Err(error) => return self.notices.error(format_args!("cannot edit the clip: {error}")),
        };
        self.playback.seek(&mut self.stage.scene, self.selection, time.clamp(range.start, range.end));
        self.edit_clips(edits);
        let [first, last] = [range.start, range.end].map(|time| self.playback.frame_at(time));
        let easing = format!("easing in and out over {:.2} s{remarks}", range.ease);
        self.notices.info(match self.selection.range() {
            Some(_) => format!("{verb} frames {first} to {last}, {easing}"),
            None => format!(
                "{verb} around frame {first}, {easing}; select a range to hold the change, or set Ease to 0 for one frame"
            ),
        });
    }
}

/// All the tracks of each joint that differs, and of each morph.
fn changed_tracks(original: &Pose, edited: &Pose) -> impl Iterator<Item = TrackId> {
    let nodes = (0..original.locals.len()).filter(|&node| original.locals[node] != edited.locals[node]);
    let morphs = 0..original.morph_weights.len();
    let morphs = morphs.filter(|&morph| original.morph_weights[morph] != edited.morph_weights[morph]);
    nodes.flat_map(|node| TrackId::of_node(NodeId(node as u32))).chain(morphs.map(TrackId::MorphWeight))
}

fn with_remarks(edit: LimbEdit) -> (Vec<ClipEdit>, String) {
    let remarks = [("the hips go down", edit.hips_drop), ("the limb falls short", edit.shortfall)];
    let notable = remarks.into_iter().filter(|(_, metres)| *metres >= NOTABLE_DISTANCE);
    (edit.edits, notable.map(|(what, metres)| format!("; {what} by up to {:.1} cm", metres * 100.0)).collect())
}
