//! What drawing needs of a model's clips and skinning method: bounds, tables and the joint overlay.

use std::sync::Arc;

use glam::Vec4;

use super::clip_bounds::RigBounds;
use super::clip_table::ClipTable;
use super::joint_overlay::JointOverlay;
use super::morphs::MorphRange;
use crate::gpu::{Result, Table, Uploader};
use crate::scene::Actor;
use crate::skinning::{Deformer, Technique};

pub struct RigAssets {
    deformer: Deformer,
    pub bounds: Arc<RigBounds>,
    /// Whether the rest pose or a clip can turn triangles inside out.
    pub may_mirror: bool,
    /// The centres of rotation or the cage's coordinates, if the technique has any.
    pub precomputed: Option<Table>,
    /// From the first frame that poses the rig on the device.
    pub clip_table: Option<ClipTable>,
    /// From the first frame that shows joints.
    pub overlay: Option<JointOverlay>,
}

impl RigAssets {
    pub fn new(uploader: &Uploader, actor: &Actor) -> Result<Self> {
        let deformer = actor.deformer().clone();
        let precomputed = match deformer.technique() {
            Technique::Centres(centres) => {
                let texels: Vec<Vec4> = centres.iter().map(|centre| centre.extend(0.0)).collect();
                Some(uploader.table(&texels, "the centres of rotation")?)
            }
            Technique::Cage(cage) => Some(uploader.table(cage.coordinates(), "the cage's coordinates")?),
            Technique::Linear | Technique::DualQuaternion | Technique::Mixed => None,
        };
        Ok(Self {
            bounds: Arc::new(RigBounds::new(deformer.clone())),
            may_mirror: may_mirror(&deformer),
            precomputed,
            clip_table: None,
            overlay: None,
            deformer,
        })
    }

    pub fn is_compatible_with(&self, actor: &Actor) -> bool {
        let same_technique = match (self.deformer.technique(), actor.deformer().technique()) {
            (Technique::Centres(own), Technique::Centres(other)) => Arc::ptr_eq(own, other),
            (Technique::Cage(own), Technique::Cage(other)) => Arc::ptr_eq(own, other),
            (own, other) => std::mem::discriminant(own) == std::mem::discriminant(other),
        };
        same_technique && Arc::ptr_eq(self.deformer.model(), actor.deformer().model())
    }

    /// Brings the clips that are `played` to the device, and says whether they fit there.
    pub fn load_clips(
        &mut self,
        uploader: &Uploader,
        actor: &Actor,
        morphs: &[MorphRange],
        played: &[bool],
    ) -> Result<bool> {
        if self.clip_table.as_ref().is_some_and(|table| table.has_clips(played)) {
            return Ok(true);
        }
        let Some(table) = ClipTable::new(uploader, actor.baked_rig(), morphs, played, self.clip_table.as_ref())? else {
            return Ok(false);
        };
        self.clip_table = Some(table);
        Ok(true)
    }

    pub fn load_overlay(&mut self, uploader: &Uploader, actor: &Actor) -> Result<()> {
        if self.overlay.is_none() {
            self.overlay = Some(JointOverlay::new(uploader, actor)?);
        }
        Ok(())
    }
}

fn may_mirror(deformer: &Deformer) -> bool {
    let model = deformer.posed_model();
    let rest_scales = model.skeleton().rest().iter().map(|rest| &rest.scale);
    let keyed_scales = model.clips().iter().flat_map(|clip| &clip.nodes).flat_map(|tracks| tracks.scale.values());
    deformer.cage().is_some()
        || model.slots().iter().any(|slot| slot.node_from_mesh.matrix3.determinant() < 0.0)
        || rest_scales.chain(keyed_scales).any(|scale| scale.min_element() < 0.0)
}
