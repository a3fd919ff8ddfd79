//! Applies a clip tool to the clip that plays, as one step of the history.

use super::edit::ClipTool;
use super::{EditResult, Editor};
use crate::animation::{Clip, Player};
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::playback::live_mix;
use crate::motion::{ClipEdit, MotionExtractor, Symmetry, close_loop, find_cycle, retime, split, trim};

impl Editor<'_> {
    pub(super) fn apply_clip_tool(&mut self, tool: ClipTool) -> EditResult {
        self.playback.unfreeze(&mut self.stage.scene);
        let (model, selected) = (self.selected().model().clone(), self.selected());
        let index =
            selected.player().clip.filter(|_| selected.clip().is_some()).ok_or(Refusal("choose a clip first"))?;
        let (clip, time) = (&model.clips()[index], selected.time());
        let frame = self.playback.nearest_frame(selected, time);
        let playhead = if self.playback.is_playing() { frame } else { time };

        let (mut edits, mut new_time) = (Vec::new(), time);
        let (new, summary) = match tool {
            ClipTool::Trim | ClipTool::TrimToCycle => {
                let seconds = match tool {
                    ClipTool::Trim => self.selection.range().ok_or(Refusal("select a range of the timeline first"))?,
                    _ => find_cycle(clip, playhead).ok_or(Refusal("the clip does not come back to this pose"))?,
                };
                let new = trim(clip, seconds.clone()).map_err(|_| Refusal("the range is empty"))?;
                new_time = if seconds.contains(&time) { (time - seconds.start).max(0.0) } else { 0.0 };
                (new, format!("trimmed to {:.2}..{:.2} s", seconds.start, seconds.end))
            }
            ClipTool::Split => {
                let [first, second] = split(clip, playhead).map_err(|_| Refusal("put the playhead inside the clip"))?;
                let name = self.unique_clip_name(&clip.name);
                let summary = format!("split at {playhead:.2} s; the rest is {name:?}");
                edits.push(ClipEdit::Insert(model.clips().len(), Clip { name, ..second }));
                new_time = 0.0;
                (first, summary)
            }
            ClipTool::Retime(seconds) => {
                let new = retime(clip, seconds).map_err(|_| Refusal("a clip needs a length, before and after"))?;
                new_time = time * seconds / clip.duration;
                (new, format!("retimed to {seconds:.2} s, at {:.2} times its speed", clip.duration / seconds))
            }
            ClipTool::Mirror => {
                let symmetry = Symmetry::new(&model);
                (symmetry.mirror(clip), [vec!["mirrored".into()], symmetry.warnings(&model, clip)].concat().join("; "))
            }
            ClipTool::InPlace => put_in_place(&MotionExtractor::new(&model), clip)?,
            ClipTool::CloseLoop => {
                let extractor = MotionExtractor::new(&model);
                let travels = if extractor.root_motion(clip).travels() { "; it still travels" } else { "" };
                (close_loop(&extractor, clip), format!("closed the loop{travels}"))
            }
        };
        if new == *clip {
            return Err(Refusal("that changes nothing"));
        }

        // The new clip goes in first, so that a recovery ends on the one that was changed.
        edits.push(ClipEdit::Replace(index, new));
        self.edit_clips(edits);
        let mix = live_mix::in_phase_again(self.document.mix(), self.document.model(), index);
        self.document.amend_mix(mix);
        let player = self.selection.player_mut(&mut self.stage.scene);
        *player = Player { time: new_time.into(), fade: None, ..*player };
        self.notices.info(summary);
        Ok(())
    }
}

fn put_in_place(extractor: &MotionExtractor, clip: &Clip) -> Result<(Clip, String), Refusal> {
    let (new, root_motion) = (extractor.in_place(clip), extractor.root_motion(clip));
    if new == *clip {
        return Err(Refusal("the clip is in place already"));
    }
    let (metres, degrees) = (root_motion.distance(), root_motion.turn().to_degrees().abs());
    let turn = if degrees >= 0.5 { format!(", and a turn of {degrees:.0}°") } else { String::new() };
    Ok((new, format!("took out {metres:.2} m of travel, at {:.2} m/s{turn}", metres / clip.duration.max(1e-6))))
}
