//! Changes the layers and the blend that the selected instance shows, and bakes them into a clip.

use super::edit::MixEdit;
use super::{EditResult, Editor};
use crate::animation::{Clip, Mix};
use crate::app::clip_changes::layer_notes;
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::playback::live_mix;
use crate::motion::{ClipEdit, MotionExtractor, bake_mix, blend_in_phase};

impl Editor<'_> {
    pub(super) fn edit_mix(&mut self, edit: MixEdit) -> EditResult {
        self.playback.unfreeze(&mut self.stage.scene);
        match edit {
            MixEdit::Set(mix) => self.document.set_mix(mix, self.selected().player()),
            MixEdit::Amend(mix) => self.document.amend_mix(mix),
            MixEdit::BlendWith(other) => self.blend_with(other)?,
            MixEdit::Bake => self.bake()?,
        }
        Ok(())
    }

    /// The pose that shows under layers is no one clip's, so it cannot be keyed.
    pub(super) fn require_no_layers(&self) -> EditResult {
        match self.selected().actor.mix(self.selection.instance) {
            Some(_) => Err(Refusal("bake the layers or take them away before you set keys")),
            None => Ok(()),
        }
    }

    fn blend_with(&mut self, other: usize) -> EditResult {
        let (model, player) = (self.document.model().clone(), self.selected().player());
        let own = player.clip.ok_or(Refusal("choose a clip first"))?;
        let mut blend = blend_in_phase(&model, &[(own, 0.0), (other, 1.0)]);
        blend.set_parameter(0.5, model.clips(), player.time);
        let extractor = MotionExtractor::new(&model);
        if let Some(clip) =
            [own, other].map(|clip| &model.clips()[clip]).iter().find(|own| extractor.root_motion(own).travels())
        {
            self.notices.info(format_args!("{:?} travels, so the blend jumps back until it is baked", clip.name));
        }
        self.document.set_mix(Mix { blend: Some(blend), ..self.document.mix().clone() }, player);
        Ok(())
    }

    fn bake(&mut self) -> EditResult {
        let (model, selected) = (self.document.model().clone(), self.selected());
        let mut mix = live_mix::shown(self.document.mix(), selected.player());
        if mix.is_empty() {
            return Err(Refusal("there are no layers to bake"));
        }
        mix.blend.iter_mut().for_each(|blend| blend.start_phase = 0.0);
        let base = match &mix.blend {
            Some(blend) => {
                let names: Vec<&str> = blend.clips.iter().map(|own| model.clips()[own.clip].name.as_str()).collect();
                Some(format!("{} {:.0}%", names.join(" to "), 100.0 * blend.parameter))
            }
            None => selected.clip().map(|clip| clip.name.clone()),
        };
        let names: Vec<String> =
            base.into_iter().chain(mix.layers.iter().map(|own| model.clips()[own.clip].name.clone())).collect();
        let baked = bake_mix(&model, selected.player().clip, &mix);
        let notes = layer_notes(&model, &mix, selected.duration(), &baked);
        let name = self.unique_clip_name(&names.join(" + "));
        self.notices.info([vec![format!("baked into {name:?}")], notes].concat().join("; "));

        self.edit_clips(vec![ClipEdit::Insert(model.clips().len(), Clip { name, ..baked })]);
        let blend_of_another_clip = self.document.mix().blend.clone().filter(|_| mix.blend.is_none());
        self.document.amend_mix(Mix { blend: blend_of_another_clip, layers: Vec::new() });
        self.play_last_clip();
        Ok(())
    }
}
