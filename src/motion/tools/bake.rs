//! Bakes layers and a blend into one clip.

use super::looping::is_loop;
use super::travel::{MotionExtractor, RootMotion};
use crate::animation::{Blend, Clip, Layer, LayerMode, Mix, MixSampler, NodeId, Player, Pose, Wrap};
use crate::model::Model;
use crate::motion::tracks::{
    DEFAULT_RATE, MAX_FRAMES, TrackTable, clip_jumps, duration_of, frame_and_key_times, from_samples, resampling_times,
};

/// However long a layer is, the clip under it repeats no more often than this.
const MAX_PASSES: f32 = 1000.0;

/// What an instance shows that plays `clip` of `model` with `mix`, as one clip with that clip's name.
///
/// It lasts as long as `clip`, or as one loop of the blend. If that loops and a layer is longer, it is repeated until
/// the layer has played once, and goes on travelling if it travels and no layer replaces that. The layer then holds its
/// last pose.
///
/// ```
/// use rigview::animation::{Layer, LayerMode, Mix};
/// use rigview::motion::{bake_mix, find_joint};
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let [run, wave] = ["Run", "Wave"].map(|name| model.find_clip(name).unwrap());
/// let layer = Layer::new(wave, LayerMode::Override).masked(find_joint(&model, "RightShoulder")?);
/// let baked = bake_mix(&model, Some(run), &Mix::of_layers([layer]));
/// assert_eq!(baked.duration, 4.0 * model.clips()[run].duration);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn bake_mix(model: &Model, clip: Option<usize>, mix: &Mix) -> Clip {
    let name = clip.and_then(|clip| model.clips().get(clip)).map_or("", |clip| &clip.name);
    let mut base = match &mix.blend {
        Some(blend) => bake_blend(model, blend),
        None => clip.and_then(|clip| model.clips().get(clip)).cloned().unwrap_or_default(),
    };
    base.name = name.into();
    let mut layers: Vec<Layer> = mix.layers.iter().copied().filter(|layer| layer.clip < model.clips().len()).collect();
    if layers.is_empty() {
        return base;
    }

    let pass = duration_of(&base);
    let length = |layer: &Layer| duration_of(&model.clips()[layer.clip]) / layer.speed.abs();
    let longest = layers.iter().map(length).filter(|length| length.is_finite()).fold(0.0, f32::max);
    let mut passes = if pass > 0.0 { (longest / pass - 1e-3).ceil().clamp(1.0, MAX_PASSES) } else { 1.0 };
    let mut travel = None;
    if passes > 1.0 {
        let extractor = MotionExtractor::new(model);
        let root_motion = extractor.root_motion(&base);
        let in_place = extractor.without(&base, &root_motion);
        let is_replaced = |node: NodeId| layers.iter().any(|layer| replaces_translation(model, layer, node));
        if !is_loop(&in_place) {
            passes = 1.0;
        } else if root_motion.travels() && !extractor.body_carrier(&base).is_some_and(is_replaced) {
            (base, travel) = (in_place, Some((extractor, root_motion)));
        }
    }
    let duration = if pass > 0.0 { passes * pass } else { longest };
    for layer in layers.iter_mut().filter(|layer| layer.wrap == Wrap::Loop && layer.offset == 0.0 && layer.speed > 0.0)
    {
        // Starting again would leave it in mid-motion when the baked clip loops.
        if length(layer) > duration / 2.0 * (1.0 + 1e-3) && length(layer) > pass * (1.0 - 1e-3) {
            layer.wrap = Wrap::Once;
        }
    }

    // The base comes last among the clips that play.
    let mut clips: Vec<Clip> = layers.iter().map(|layer| model.clips()[layer.clip].clone()).collect();
    layers.iter_mut().enumerate().for_each(|(index, layer)| layer.clip = index);
    let [mut times, mut jumps] =
        [frame_and_key_times(&base), clip_jumps(&base)].map(|own| repeated(&own, pass, duration));
    for (layer, clip) in layers.iter().zip(&clips) {
        if layer.offset == 0.0 && layer.speed == 1.0 && layer.wrap != Wrap::PingPong {
            times.extend(repeated(&frame_and_key_times(clip), duration_of(clip), duration));
            jumps.extend(repeated(&clip_jumps(clip), duration_of(clip), duration));
        } else {
            times.extend(frames(duration));
        }
    }
    let player = Player { wrap: if passes > 1.0 { Wrap::Loop } else { Wrap::Once }, ..Player::new(clips.len()) };
    clips.push(base);
    let baked = sample(model, &clips, &Mix::of_layers(layers), player, &resampling_times(times, &jumps, duration));
    let baked = Clip { name: name.into(), ..baked };
    match travel {
        Some((extractor, root_motion)) => extractor.with_root_motion(&baked, &root_motion),
        None => baked,
    }
}

/// Whether nothing shows of the node's translation under this layer.
fn replaces_translation(model: &Model, layer: &Layer, node: NodeId) -> bool {
    let covers = match layer.joint {
        Some(joint) => model.skeleton().is_within(node, joint),
        None => model.clips()[layer.clip].nodes.iter().any(|own| own.node == node && !own.translation.is_empty()),
    };
    covers && layer.mode == LayerMode::Override && layer.weight >= 1.0
}

/// The blend alone, until both its clips are back where they began.
fn bake_blend(model: &Model, blend: &Blend) -> Clip {
    let Some((below, above, weight)) = blend.neighbours(model.clips()) else { return Clip::default() };
    let [own, other] = [below, above].map(|own| u64::from(own.cycles.max(1)));
    let cycles = (1..=other).map(|passes| passes * own).find(|cycles| cycles % other == 0).unwrap_or(own);
    let duration = (blend.cycle_seconds(model.clips()) * cycles as f64) as f32;
    let times = resampling_times(frames(duration).collect(), &[], duration);

    let extractor = MotionExtractor::new(model);
    let motions = [below, above].map(|own| extractor.root_motion(&model.clips()[own.clip]));
    if !motions.iter().any(RootMotion::travels) {
        return sample(model, model.clips(), &Mix::of_blend(blend.clone()), Player::REST, &times);
    }
    // A clip that starts in mid-cycle would jump back to its start, so the travel is blended apart from the poses.
    let mut clips = model.clips().to_vec();
    for (own, motion) in [below, above].into_iter().zip(&motions) {
        clips[own.clip] = extractor.without(&model.clips()[own.clip], motion);
    }
    let in_place = sample(model, &clips, &Mix::of_blend(blend.clone()), Player::REST, &times);
    let clip_times = |time: f32| [below, above].map(|own| own.time(&clips, blend.phase(&clips, time.into())));
    extractor.with_root_motion(&in_place, &RootMotion::blend(&motions, weight, &times, clip_times))
}

/// Linear keys at `times`, of which the last is the duration.
fn sample(model: &Model, clips: &[Clip], mix: &Mix, player: Player, times: &[f32]) -> Clip {
    let (rest, duration, mut sampler) = (model.rest_pose(), times[times.len() - 1], MixSampler::default());
    let pose_at = |&time: &f32| {
        // At the very end a loop would show its first frame again.
        let time = f64::from(time).min(f64::from(duration) * (1.0 - 1e-6));
        sampler.sample(mix, &Player { time, ..player }, model.skeleton(), clips, rest).clone()
    };
    let poses: Vec<Pose> = times.iter().map(pose_at).collect();
    let mut table = TrackTable::new(&Clip::default(), rest);
    for (node, (tracks, rest)) in table.nodes.iter_mut().zip(&rest.locals).enumerate() {
        let locals = || poses.iter().map(|pose| pose.locals[node]);
        tracks.translation = from_samples(times, locals().map(|local| local.translation), rest.translation);
        tracks.rotation = from_samples(times, locals().map(|local| local.rotation), rest.rotation);
        tracks.scale = from_samples(times, locals().map(|local| local.scale), rest.scale);
    }
    for (morph, (track, &rest)) in table.morphs.iter_mut().zip(&rest.morph_weights).enumerate() {
        *track = from_samples(times, poses.iter().map(|pose| pose.morph_weights[morph]), rest);
    }
    table.into_clip("", duration)
}

fn frames(duration: f32) -> impl Iterator<Item = f32> {
    let steps = (duration * DEFAULT_RATE).ceil().clamp(1.0, MAX_FRAMES as f32);
    (0..=steps as u32).map(move |step| duration * step as f32 / steps)
}

/// `times` once in each pass of this length, until `duration`.
fn repeated(times: &[f32], pass: f32, duration: f32) -> Vec<f32> {
    let passes = if pass > 0.0 { (duration / pass).ceil().min(MAX_PASSES) as u32 } else { 1 };
    (0..passes).flat_map(|number| times.iter().map(move |time| time + number as f32 * pass)).collect()
}
