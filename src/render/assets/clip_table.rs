<<<<<<< Updated upstream
//! A baked rig and the clips in use, as one table for `shaders/pose.comp`.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::morphs::MorphRange;
use crate::gpu::{Result, Table, Texel, Uploader};
use crate::render::shader_interface::PoseConstants;
use crate::skinning::{BakedRig, Instance};

/// The nodes, bones, levels and morph targets, and then each clip: its row count, times and rows.
pub struct ClipTable {
    rig: Arc<BakedRig>,
    /// Where the rest pose and each clip start, if they are here.
    starts: Vec<Option<u32>>,
    pub table: Table,
    /// Filled in as far as the rig decides.
    pub constants: PoseConstants,
}

impl ClipTable {
    /// A table of the clips that `instances` play; none if they are too large. Those of `old` stay, or one at
    /// the edge of the view would come and go in every frame.
    pub fn new(
        uploader: &Uploader,
        rig: &Arc<BakedRig>,
        morphs: &[MorphRange],
        instances: &[Instance],
        old: Option<&Self>,
    ) -> Result<Option<Self>> {
        let mut wanted = match old {
            Some(old) => old.starts.iter().map(Option::is_some).collect(),
            None => vec![false; rig.model().clips().len() + 1],
        };
        clips_of(instances).for_each(|clip| wanted[index(clip, rig)] = true);

        let max_texels = uploader.device().table_bytes as usize / size_of::<Texel>();
        let (mut texels, constants) = skeleton_texels(rig, morphs);
        let mut starts = vec![None; wanted.len()];
        for index in (0..wanted.len()).filter(|&index| wanted[index]) {
            let Some(clip) = rig.table(index.checked_sub(1)) else { return Ok(None) };
            if texels.len() + 1 + clip.times.len() + clip.rows.len() > max_texels {
                return Ok(None);
            }
            starts[index] = Some(texels.len() as u32);
            texels.push([clip.times.len() as u32, 0, 0, 0]);
            texels.extend(clip.times.iter().map(|time| [time.to_bits(), 0, 0, 0]));
            texels.extend_from_slice(cast_slice(&clip.rows));
        }
        Ok(Some(Self { rig: rig.clone(), starts, table: uploader.table(&texels, "the clips")?, constants }))
    }

    pub fn has_clips_of(&self, instances: &[Instance]) -> bool {
        clips_of(instances).all(|clip| self.starts[index(clip, &self.rig)].is_some())
    }

    /// Where a player's clip starts, and the bits of the time in it, which `wrapped` gives for the clip's duration.
    pub fn locate(&self, clip: Option<usize>, wrapped: impl FnOnce(f32) -> f32) -> [u32; 2] {
        let duration = clip.and_then(|clip| self.rig.model().clips().get(clip)).map_or(0.0, |clip| clip.duration);
        [self.starts[index(clip, &self.rig)].unwrap_or(0), wrapped(duration).to_bits()]
    }
}

fn clips_of(instances: &[Instance]) -> impl Iterator<Item = Option<usize>> {
    instances.iter().flat_map(|Instance { player, .. }| [player.clip, player.fade.and_then(|fade| fade.clip)])
}

/// 0 for the rest pose, which also stands for a clip that does not exist.
fn index(clip: Option<usize>, rig: &BakedRig) -> usize {
    clip.filter(|&clip| clip < rig.model().clips().len()).map_or(0, |clip| clip + 1)
}

fn skeleton_texels(rig: &BakedRig, morphs: &[MorphRange]) -> (Vec<Texel>, PoseConstants) {
    let layout = rig.layout();
    let levels: Vec<Texel> = layout.level_starts.windows(2).map(|pair| [pair[0], pair[1], 0, 0]).collect();
    let mut texels: Vec<Texel> = cast_slice(&layout.nodes).to_vec();
    let mut append = |more: &[Texel]| {
        texels.extend_from_slice(more);
        (texels.len() - more.len()) as u32
    };
    let constants = PoseConstants {
        node_count: layout.nodes.len() as u32,
        bones: append(cast_slice(&layout.bones)),
        bone_count: layout.bones.len() as u32,
        levels: append(&levels),
        level_count: levels.len() as u32,
        morphs: append(cast_slice(morphs)),
        morph_column: layout.morph_column as u32,
        width: layout.width as u32,
        ..PoseConstants::default()
    };
    (texels, constants)
=======
//! What drawing needs of a model's clips and skinning method: bounds, tables and the joint overlay.

use std::sync::Arc;

use glam::Vec4;

use super::clip_bounds::RigBounds;
use super::clip_table::ClipTable;
use super::joint_overlay::JointOverlay;
use super::morphs::MorphRange;
use crate::gpu::{Result, Table, Uploader};
use crate::scene::Actor;
use crate::skinning::{Deformer, Instance, Technique};

pub struct RigAssets {
    deformer: Deformer,
    pub bounds: RigBounds,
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
            bounds: RigBounds::new(deformer.clone()),
            may_mirror: may_mirror(&deformer),
            precomputed,
            clip_table: None,
            overlay: None,
            deformer,
        })
    }

    pub fn serves(&self, actor: &Actor) -> bool {
        let same_technique = match (self.deformer.technique(), actor.deformer().technique()) {
            (Technique::Centres(own), Technique::Centres(other)) => Arc::ptr_eq(own, other),
            (Technique::Cage(own), Technique::Cage(other)) => Arc::ptr_eq(own, other),
            (own, other) => std::mem::discriminant(own) == std::mem::discriminant(other),
        };
        same_technique && Arc::ptr_eq(self.deformer.model(), actor.deformer().model())
    }

    /// Brings the clips that `instances` play to the device, and says whether they fit there.
    pub fn load_clips(
        &mut self,
        uploader: &Uploader,
        actor: &Actor,
        morphs: &[MorphRange],
        instances: &[Instance],
    ) -> Result<bool> {
        if self.clip_table.as_ref().is_some_and(|table| table.has_clips_of(instances)) {
            return Ok(true);
        }
        let Some(table) = ClipTable::new(uploader, actor.baked_rig(), morphs, instances, self.clip_table.as_ref())?
        else {
            return Ok(false);
        };
        if self.clip_table.is_some() {
            uploader.device().wait_idle()?;
        }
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
    let model = deformer.rig();
    let rest_scales = model.skeleton().rest().iter().map(|rest| &rest.scale);
    let keyed_scales = model.clips().iter().flat_map(|clip| &clip.nodes).flat_map(|tracks| tracks.scale.values());
    deformer.cage().is_some()
        || model.slots().iter().any(|slot| slot.node_from_mesh.matrix3.determinant() < 0.0)
        || rest_scales.chain(keyed_scales).any(|scale| scale.min_element() < 0.0)
>>>>>>> Stashed changes
}
