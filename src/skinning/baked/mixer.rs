//! Works out the blends, layers and cross-fades of a batch, one instance in each lane, as `MixSampler` does for one.

use glam::Vec4;

use super::cache::TableCache;
use super::cursor::{Cursor, PoseSource, UnbakedRows};
use super::instance::Instance;
use super::layout::{ColumnKind, Layout};
use crate::animation::{LayerMode, Mix, Player};
use crate::math::simd::wide::{self, Slerp};
use crate::math::simd::{AlignedFloats, Lanes, MAX_LANES};

/// A batch of instances. Lanes past its end repeat its last instance.
pub(super) struct Mixer<'a> {
    pub tables: &'a TableCache,
    pub is_crowd: bool,
    pub instances: &'a [Instance],
    /// One for each instance, or none at all.
    pub mixes: &'a [Option<&'a Mix>],
    pub unbaked: &'a mut [UnbakedRows; 2],
}

/// One clip that is laid over one lane's pose: a layer, or the second clip of a blend.
#[derive(Clone, Copy)]
struct Step<'a> {
    player: Player,
    weight: f32,
    mask: &'a [Vec4],
}

/// One for each lane that has a step to take.
type Steps<'a> = [Option<Step<'a>>; MAX_LANES];

impl<'a> Mixer<'a> {
    /// The batch's pose, column by column.
    #[inline(always)]
    pub fn pose<L: Lanes>(mut self, memory: &mut AlignedFloats) -> &[[L; 4]] {
        let layout = &self.tables.layout;
        let (pose, fading_out) = memory.take(2 * layout.width).split_at_mut(layout.width);
        let instances = self.instances;
        let player = |lane: usize| &instances[lane.min(instances.len() - 1)].player;
        let is_fading = instances.iter().any(|instance| instance.player.fade.is_some());
        // A loop, so that the code is there only once.
        for (is_old, pose) in [(false, &mut *pose), (true, fading_out)].into_iter().take(1 + usize::from(is_fading)) {
            self.sample(|lane| player(lane).fading_out().filter(|_| is_old).unwrap_or(*player(lane)), pose);
        }
        if is_fading {
            let weights: [f32; MAX_LANES] = std::array::from_fn(|lane| player(lane).fade_weight());
            let weights = Weights::new(&weights, [&self.tables.masks.all; MAX_LANES]);
            weights.blend(layout, pose, &Override(&*fading_out));
        }
        pose
    }

    /// Fills `pose` with what each lane's player shows with its mix. The players' fades are ignored.
    #[inline(always)]
    fn sample<L: Lanes>(&mut self, player_of_lane: impl Fn(usize) -> Player, pose: &mut [[L; 4]]) {
        let TableCache { model, layout, masks, .. } = self.tables;
        let mixes = self.mixes;
        let mix_of_lane = |lane: usize| *mixes.get(lane).or(mixes.last())?;

        let (mut first_clips, mut second_clips) = ([Player::REST; MAX_LANES], [None; MAX_LANES]);
        for lane in 0..L::WIDTH {
            first_clips[lane] = player_of_lane(lane);
            if let Some(blend) = mix_of_lane(lane).and_then(|mix| mix.blend.as_ref()) {
                let (first, player, weight) = blend.players(model.clips(), first_clips[lane].time);
                first_clips[lane] = first;
                second_clips[lane] = (weight > 0.0).then_some(Step { player, weight, mask: &masks.all });
            }
        }
        let first = Cursor::<L>::new(self.tables, self.is_crowd, &mut self.unbaked[0], |lane| first_clips[lane]);
        for (column, value) in pose.iter_mut().enumerate() {
            *value = first.column(column);
        }
        self.take_steps(&second_clips, LayerMode::Override, pose);

        let layer_count = mixes.iter().flatten().map(|mix| mix.layers.len()).max().unwrap_or(0);
        for index in 0..layer_count {
            for mode in [LayerMode::Override, LayerMode::Additive] {
                let mut steps = [None; MAX_LANES];
                for (lane, step) in steps[..L::WIDTH].iter_mut().enumerate() {
                    let layer = mix_of_lane(lane).and_then(|mix| mix.layers.get(index));
                    let Some(layer) = layer.filter(|layer| layer.mode == mode && layer.weight > 0.0) else { continue };
                    let (player, weight) = (layer.player(player_of_lane(lane).time), layer.weight.min(1.0));
                    *step = masks.of_layer(model, layout, layer).map(|mask| Step { player, weight, mask });
                }
                self.take_steps(&steps, mode, pose);
            }
        }
    }

    #[inline(always)]
    fn take_steps<L: Lanes>(&mut self, steps: &Steps<'a>, mode: LayerMode, pose: &mut [[L; 4]]) {
        let Some(&any_step) = steps[..L::WIDTH].iter().flatten().next() else { return };
        // A lane with nothing to do follows another at weight zero, so that it brings in no other table or mask.
        let idle = Step { weight: 0.0, ..any_step };
        let step = |lane: usize| steps[lane].as_ref().unwrap_or(&idle);
        let (tables, [own_rows, reference_rows]) = (self.tables, &mut *self.unbaked);
        let weights: [f32; MAX_LANES] = std::array::from_fn(|lane| step(lane).weight);
        let weights = Weights::new(&weights, std::array::from_fn(|lane| step(lane).mask));
        let clip = Cursor::<L>::new(tables, self.is_crowd, own_rows, |lane| step(lane).player);
        match mode {
            LayerMode::Override => weights.blend(&tables.layout, pose, &Override(&clip)),
            LayerMode::Additive => {
                let reference_of_lane = |lane: usize| {
                    let moving_clip = step(lane).player.clip.filter(|&clip| !tables.is_still(clip));
                    moving_clip.map_or(Player::REST, Player::new)
                };
                let reference = Cursor::new(tables, self.is_crowd, reference_rows, reference_of_lane);
                weights.blend(&tables.layout, pose, &Additive { clip, reference });
            }
        }
    }
}

/// What a pose is blended towards.
trait Target<L> {
    /// Its value in a column, where the pose under it has `base`.
    fn over(&self, base: [L; 4], column: usize, kind: ColumnKind) -> [L; 4];
}

/// Another pose, whatever is under it.
struct Override<'a, Source: ?Sized>(&'a Source);

impl<L: Lanes, Source: PoseSource<L> + ?Sized> Target<L> for Override<'_, Source> {
    #[inline(always)]
    fn over(&self, _: [L; 4], column: usize, _: ColumnKind) -> [L; 4] {
        self.0.column(column)
    }
}

/// The pose under it, plus the way from `reference` to `clip`.
struct Additive<'a, L> {
    clip: Cursor<'a, L>,
    reference: Cursor<'a, L>,
}

impl<L: Lanes> Target<L> for Additive<'_, L> {
    #[inline(always)]
    fn over(&self, base: [L; 4], column: usize, kind: ColumnKind) -> [L; 4] {
        let (mut own, reference) = (self.clip.column(column), self.reference.column(column));
        if kind == ColumnKind::Rotation {
            return wide::quat_times(wide::quat_times(base, wide::conjugate(reference)), own);
        }
        for index in 0..4 {
            own[index] = if kind == ColumnKind::Scale {
                let scale = base[index] * own[index] / reference[index];
                // Only a finite number times zero is less than one.
                (scale * L::zeroed()).select_less(L::splat(1.0), scale, base[index] + own[index])
            } else {
                own[index] + (base[index] - reference[index])
            };
        }
        own
    }
}

/// How far each lane's pose moves towards a target, and in which columns.
struct Weights<'a, L> {
    weight: L,
    masks: [&'a [Vec4]; MAX_LANES],
    is_one_mask: bool,
}

impl<'a, L: Lanes> Weights<'a, L> {
    #[inline(always)]
    fn new(weights: &[f32], masks: [&'a [Vec4]; MAX_LANES]) -> Self {
        let is_one_mask = masks[..L::WIDTH].iter().all(|&mask| std::ptr::eq(mask, masks[0]));
        Self { weight: L::load(weights), masks, is_one_mask }
    }

    #[inline(always)]
    fn blend(&self, layout: &Layout, pose: &mut [[L; 4]], target: &impl Target<L>) {
        let slerp = Slerp::new(self.weight);
        for (column, (value, &kind)) in pose.iter_mut().zip(&layout.kinds).enumerate() {
            let mask = match self.masks[0][column] {
                mask if self.is_one_mask && mask == Vec4::ZERO => continue,
                mask if self.is_one_mask => wide::splat(&mask),
                _ => wide::gather(|lane| self.masks[lane][column]),
            };
            let (weights, target) = (wide::scaled(mask, self.weight), target.over(*value, column, kind));
            if kind == ColumnKind::Rotation {
                let blended = slerp.between(*value, target);
                // A lane of weight zero keeps the very bits that it would have in a batch of its own.
                for index in 0..4 {
                    value[index] = L::zeroed().select_less(weights[0], blended[index], value[index]);
                }
            } else {
                for index in 0..4 {
                    value[index] = (target[index] - value[index]).mul_add(weights[index], value[index]);
                }
            }
        }
    }
}
