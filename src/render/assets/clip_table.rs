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
}
