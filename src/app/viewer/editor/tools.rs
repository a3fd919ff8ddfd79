//! [`EditTools`]: the ease, the selected joint's limb, and the selected and copied keys.

use std::ops::Range;

use glam::Vec3;

use crate::animation::{Clip, NodeId, Wrap};
use crate::app::viewer::selection::Selected;
use crate::motion::edit::{CopiedKeys, EditRange, IkChain, KeySelection};
use crate::motion::{Humanoid, is_loop};

/// In seconds: about as long as it takes to raise an arm.
const DEFAULT_EASE: f32 = 0.4;

/// What a humanoid map was found for. Added clips may bring nodes, or show which way a limb bends.
#[derive(Clone, Copy, PartialEq)]
struct ModelVersion {
    actor: usize,
    nodes: usize,
    clips: usize,
}

pub struct EditTools {
    /// The seconds over which a change eases in and out.
    pub ease: f32,
    /// Whether dragging the end of a limb bends the limb.
    pub uses_ik: bool,
    pub selected_keys: Option<KeySelection>,
    /// With the actor that they came from.
    pub copied_keys: Option<(usize, CopiedKeys)>,
    /// To be put on the system's clipboard, which sends no paste while it is empty.
    pub clipboard_text: Option<String>,
    /// In model space, while the end of a limb is being dragged.
    pub limb_offset: Option<Vec3>,
    humanoid: Option<(ModelVersion, Option<Humanoid>)>,
    limb: Option<IkChain>,
    /// The model, clip and joint that the limb and the selected keys belong to.
    subject: Option<(ModelVersion, Option<usize>, Option<NodeId>)>,
}

impl Default for EditTools {
    fn default() -> Self {
        Self {
            ease: DEFAULT_EASE,
            uses_ik: true,
            selected_keys: None,
            copied_keys: None,
            clipboard_text: None,
            limb_offset: None,
            humanoid: None,
            limb: None,
            subject: None,
        }
    }
}

impl EditTools {
    /// Keeps only the settings, for when other models have been loaded.
    pub fn reset(&mut self) {
        *self = Self { ease: self.ease, uses_ik: self.uses_ik, ..Self::default() };
    }

    /// Once another clip or joint is selected, lets go of the keys and finds the joint's limb.
    pub fn follow(&mut self, selected: Selected) {
        // A prop has no keys, and moves no limb.
        let (model, joint) = (selected.model(), selected.selection.joint.filter(|_| selected.prop().is_none()));
        let version =
            ModelVersion { actor: selected.selection.actor, nodes: model.skeleton().len(), clips: model.clips().len() };
        let subject = (version, selected.player().clip, joint);
        if self.subject.replace(subject) == Some(subject) {
            return;
        }
        self.selected_keys = None;
        self.humanoid.take_if(|(found_for, _)| *found_for != version);
        self.limb = joint.and_then(|joint| {
            let (_, humanoid) = self.humanoid.get_or_insert_with(|| (version, Humanoid::find(model).ok()));
            IkChain::find(model, humanoid.as_ref(), joint)
        });
    }

    /// The limb that the selected joint ends.
    pub fn limb(&self) -> Option<&IkChain> {
        self.limb.as_ref()
    }

    /// The same, if a drag is to bend it.
    pub fn ik_limb(&self) -> Option<&IkChain> {
        self.limb().filter(|_| self.uses_ik)
    }

    /// `times` with the ease, which goes round the ends of a closed loop that is played as one.
    pub fn edit_range(&self, selected: Selected, times: Range<f32>) -> EditRange {
        let mut range = EditRange::new(times, self.ease);
        let turns = |clip: &Clip| clip.nodes.iter().any(|tracks| tracks.rotation.len() > 1);
        range.wraps =
            selected.player().wrap == Wrap::Loop && selected.clip().is_some_and(|clip| turns(clip) && is_loop(clip));
        range
    }
}
