//! Bounds that hold a model at every moment of a clip, for culling. They err on the large side.

use glam::{Affine3A, Vec3};

use crate::animation::{Clip, Player};
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::{Deformer, Poser, Technique};

/// A clip is cut into this many stretches, so that bounds follow a root that travels.
const STRETCHES: usize = 16;
/// Samples from one key to the next. A joint turns by less than half a turn in that time.
const SAMPLES_PER_KEY: usize = 4;
/// Nodes posed for one clip, over all its samples.
const BUDGET: usize = 20_000_000;

pub(super) struct Reach {
    stretches: [Bounds; STRETCHES],
    duration: f32,
    /// False where there were too many keys to look at each, or the skin can leave the bounds of its bones.
    pub is_certain: bool,
}

impl Reach {
    pub fn new(deformer: &Deformer, clip: Option<usize>) -> Self {
        let rig = deformer.rig();
        let keys = clip.map(|clip| &rig.clips()[clip]);
        let duration = keys.map_or(0.0, |clip| clip.duration);
        let (times, complete) = sample_times(keys, BUDGET / rig.skeleton().len().max(1));
        let boxes = slot_boxes(rig, keys, &times);
        // Blended rotations bulge out of the hull of their bones, by half a chord at most.
        let bulge = if matches!(deformer.technique(), Technique::Linear) { 0.0 } else { 0.5 };

        let mut reach =
            Self { stretches: [Bounds::EMPTY; STRETCHES], duration, is_certain: complete && deformer.cage().is_none() };
        let mut poser = Poser::default();
        let mut before: Vec<Affine3A> = Vec::new();
        let (mut last_bounds, mut last_time) = (Bounds::EMPTY, 0f32);
        for time in times {
            let player = clip.map_or(Player::REST, |clip| Player::once_at(clip, time.into()));
            let bones = &poser.play(rig, &player, Affine3A::IDENTITY).bones;
            let mut bounds: Bounds = boxes.iter().zip(bones).map(|(own, bone)| own.transformed(bone)).collect();
            let moved = (boxes.iter().zip(bones).zip(&before))
                .map(|((own, now), then)| travel(*own, now, then))
                .fold(0.0, f32::max);
            before.clone_from(bones);
            bounds = bounds
                .union(rig.joints().iter().map(|joint| Vec3::from(poser.world()[joint.index()].translation)).collect());
            bounds = bounds.grown(bounds.diagonal() * bulge);

            // Between two samples, a path strays from the straight line by less than half its length. A jump has none.
            let between = bounds.union(last_bounds).grown(if time > last_time.next_up() { moved / 2.0 } else { 0.0 });
            let stretches = reach.stretch(last_time)..=reach.stretch(time);
            reach.stretches[stretches].iter_mut().for_each(|own| *own = own.union(between));
            (last_bounds, last_time) = (bounds, time);
        }
        reach
    }

    /// The bounds in model space for a player of this clip, which is at `time` before wrapping.
    pub fn at(&self, player: &Player, time: f64) -> Bounds {
        self.stretches[self.stretch(player.wrap.apply(time, self.duration))]
    }

    fn stretch(&self, time: f32) -> usize {
        ((time / self.duration * STRETCHES as f32) as usize).min(STRETCHES - 1)
    }
}

/// Times in order, and whether they take in every key.
fn sample_times(clip: Option<&Clip>, most: usize) -> (Vec<f32>, bool) {
    let Some(clip) = clip.filter(|clip| clip.duration > 0.0) else { return (vec![0.0], true) };
    let mut keys = clip.key_times();
    keys.retain(|time| (0.0..clip.duration).contains(time));
    let complete = keys.len() * SAMPLES_PER_KEY <= most;
    if !complete {
        keys.clear();
    }
    keys.extend((0..=STRETCHES).map(|stretch| clip.duration * (stretch as f32 / STRETCHES as f32)));
    keys.sort_by(f32::total_cmp);
    // The last sample of a span falls just before the next key, where a step or a jump may come.
    let span = |pair: &[f32]| {
        let (start, length) = (pair[0], pair[1].next_down().max(pair[0]) - pair[0]);
        (0..SAMPLES_PER_KEY).map(move |step| start + length * (step as f32 / (SAMPLES_PER_KEY - 1) as f32))
    };
    let mut times: Vec<f32> = keys.windows(2).flat_map(span).chain([clip.duration]).collect();
    times.sort_by(f32::total_cmp);
    (times, complete)
}

/// For each slot, a box in mesh space round the vertices that it moves, however the clip morphs them.
fn slot_boxes(model: &Model, clip: Option<&Clip>, times: &[f32]) -> Vec<Bounds> {
    let mut strongest: Vec<f32> = model.rest_pose().morph_weights.iter().map(|weight| weight.abs()).collect();
    for track in clip.iter().flat_map(|clip| &clip.morphs) {
        if let Some(most) = strongest.get_mut(track.morph) {
            *most = times
                .iter()
                .filter_map(|&time| track.weight.sample(time))
                .fold(*most, |most, weight| most.max(weight.abs() * 1.1));
        }
    }
    model.slot_boxes(&strongest)
}

/// At least as far as any point of `own` moves from one transform to the other.
fn travel(own: Bounds, now: &Affine3A, then: &Affine3A) -> f32 {
    let change = Affine3A { matrix3: now.matrix3 - then.matrix3, translation: now.translation - then.translation };
    let moves = own.transformed(&change);
    if moves.is_empty() { 0.0 } else { moves.min.abs().max(moves.max.abs()).length() }
}
