//! A baked rig and the clips in use, as one table for `shaders/pose.comp`.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::MorphRange;
use crate::gpu::{Result, Table, Texel, Uploader};
use crate::render::interface::PoseConstants;
use crate::skinning::{BakedRig, Instance};

/// The nodes, bones, levels and morph targets, and then each clip: its row count, times and rows.
pub struct RigTable {
    rig: Arc<BakedRig>,
    /// Where the rest pose and each clip start, if they are here.
    starts: Vec<Option<u32>>,
    pub table: Table,
    /// Filled in as far as the rig decides.
    pub constants: PoseConstants,
}

impl RigTable {
    /// Makes `slot` hold every clip that `instances` play. It is left empty if they are too large.
    pub fn fit(
        slot: &mut Option<Self>,
        uploader: &Uploader,
        rig: &Arc<BakedRig>,
        morphs: &[MorphRange],
        instances: &[Instance],
    ) -> Result<()> {
        let clips = || {
            instances
                .iter()
                .flat_map(|instance| [instance.player.clip, instance.player.fade.and_then(|fade| fade.clip)])
        };
        let old = slot.as_ref().filter(|old| Arc::ptr_eq(&old.rig, rig));
        if old.is_some_and(|old| clips().all(|clip| old.starts[old.index(clip)].is_some())) {
            return Ok(());
        }
        let mut wanted = vec![false; rig.model().clips().len() + 1];
        clips().for_each(|clip| wanted[index(clip, rig)] = true);
        // Clips that have been seen stay, or one at the edge of the view would come and go in every frame.
        old.iter().flat_map(|old| &old.starts).zip(&mut wanted).for_each(|(start, wanted)| *wanted |= start.is_some());

        if slot.is_some() {
            uploader.device().wait_idle()?;
            *slot = None;
        }
        let (mut texels, constants) = skeleton_texels(rig, morphs);
        let mut starts = vec![None; wanted.len()];
        for index in (0..wanted.len()).filter(|&index| wanted[index]) {
            let Some(clip) = rig.table(index.checked_sub(1)) else { return Ok(()) };
            if (texels.len() + 1 + clip.times.len() + clip.rows.len()) * size_of::<Texel>()
                > uploader.device().table_bytes as usize
            {
                return Ok(());
            }
            starts[index] = Some(texels.len() as u32);
            texels.push([clip.times.len() as u32, 0, 0, 0]);
            texels.extend(clip.times.iter().map(|time| [time.to_bits(), 0, 0, 0]));
            texels.extend_from_slice(cast_slice(&clip.rows));
        }
        *slot = Some(Self { rig: rig.clone(), starts, table: uploader.table(&texels, "the clips")?, constants });
        Ok(())
    }

    /// Where a player's clip starts, and the bits of the time in it.
    pub fn moment(&self, clip: Option<usize>, wrapped: impl FnOnce(f32) -> f32) -> [u32; 2] {
        let duration = clip.and_then(|clip| self.rig.model().clips().get(clip)).map_or(0.0, |clip| clip.duration);
        [self.starts[self.index(clip)].unwrap_or(0), wrapped(duration).to_bits()]
    }

    fn index(&self, clip: Option<usize>) -> usize {
        index(clip, &self.rig)
    }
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
