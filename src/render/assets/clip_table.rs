//! A baked rig and the clips in use, as one table for `shaders/pose.comp`.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::morphs::MorphRange;
use crate::animation::{Clip, Player};
use crate::gpu::{Result, Table, Texel, Uploader};
use crate::render::shader_interface::PoseConstants;
use crate::skinning::BakedRig;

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
    /// A table of the clips that are `played`, by their numbers; none if they are too large. Those of `old` stay, or one at
    /// the edge of the view would come and go in every frame.
    pub fn new(
        uploader: &Uploader,
        rig: &Arc<BakedRig>,
        morphs: &[MorphRange],
        played: &[bool],
        old: Option<&Self>,
    ) -> Result<Option<Self>> {
        let is_kept = |number: usize| old.is_some_and(|old| old.starts[number].is_some());
        let wanted: Vec<bool> = (0..played.len()).map(|number| played[number] || is_kept(number)).collect();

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

    pub fn has_clips(&self, played: &[bool]) -> bool {
        played.iter().zip(&self.starts).all(|(&played, start)| !played || start.is_some())
    }

    /// Where a player's clip starts, the bits of the time in it, and its number.
    #[inline]
    pub fn locate(&self, player: &Player) -> [u32; 3] {
        let clips = self.rig.model().clips();
        let number = clip_number(player.clip, clips);
        let duration = number.checked_sub(1).map_or(0.0, |clip| clips[clip].duration);
        [self.starts[number].unwrap_or(0), player.wrap.apply(player.time, duration).to_bits(), number as u32]
    }
}

/// From 1. The rest pose is 0, and also stands for a clip that does not exist.
#[inline]
pub fn clip_number(clip: Option<usize>, clips: &[Clip]) -> usize {
    clip.filter(|&clip| clip < clips.len()).map_or(0, |clip| clip + 1)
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
