//! Finds pops: jumps within a frame that the motion on either side does not lead to.
//!
//! A punch gathers speed and loses it over some frames, so its neighbours explain it. The more a joint accelerates
//! nearby, the larger a jump must be to count.

use glam::Vec3;

use super::body::Body;
use super::channel::{Channel, distance_to_segment, frame_seconds, turn};
use super::finding::Fault;
use crate::animation::{Clip, HumanBone};
use crate::math::Transform;
use crate::model::Code;
use crate::motion::DENSE_GAP;

/// In seconds. Every span between keys up to this long is tried, so a pop is still found after resampling.
const MAX_SPAN: f32 = DENSE_GAP;
const MIN_SPAN: f32 = 1.0 / 240.0;
/// Denser keys than this in one span are tried in strides.
const MAX_SPANS_FOR_KEY: usize = 12;
/// In degrees, and in multiples of the acceleration nearby: the least jump that stays or holds, and the least
/// that comes back at once.
const MIN_STEP: (f32, f32) = (10.0, 2.5);
const MIN_SPIKE: (f32, f32) = (8.0, 1.5);
/// The most spans for which a spike may hold before it comes back.
const MAX_HOLD: i32 = 3;
/// In degrees. A joint that flips this far pops even if the end of its limb holds still.
const FLIP: f32 = 90.0;

/// In degrees. Toes twitch by less in all optical capture, where no one sees it.
const MIN_FOR_TOES: f32 = 35.0;

/// A stretch of time, repeated to either side to see the motion there.
#[derive(Clone, Copy)]
struct Span {
    start: f32,
    end: f32,
}

struct Pop<'a> {
    channel: &'a Channel,
    jump: Span,
    /// When a spike is back.
    back: Option<f32>,
    degrees: f32,
}

impl Pop<'_> {
    fn end(&self) -> f32 {
        self.back.unwrap_or(self.jump.end)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.jump.start < other.end() - 1e-4 && other.jump.start < self.end() - 1e-4
    }
}

pub(super) fn find(body: &Body, clip: &Clip) -> Vec<Fault> {
    let channels = Channel::all(body, clip);
    let max_span = MAX_SPAN.max(frame_seconds(&channels) * 1.05);
    let mut pops = Vec::new();
    for channel in &channels {
        let candidates = spans(channel.times(), max_span).filter_map(|span| pop_in(channel, span, clip.duration));
        let own = group(candidates.collect()).into_iter().filter_map(sharpest);
        pops.extend(own.filter(|pop| shows(body, clip, pop)));
    }
    let (turns, shifts) = pops.into_iter().partition(|pop| pop.channel.is_rotation());
    [turns, shifts].into_iter().flat_map(group).map(|pops| fault(body, &pops)).collect()
}

fn spans(times: &[f32], max_span: f32) -> impl Iterator<Item = Span> {
    times.iter().enumerate().flat_map(move |(index, &start)| {
        let later = &times[index + 1..];
        let later = &later[..later.partition_point(|&end| end - start <= max_span)];
        later.iter().step_by(later.len().div_ceil(MAX_SPANS_FOR_KEY).max(1)).map(move |&end| {
            // Two keys at one time give the later value at that time, so only an earlier start sees their jump.
            Span { start: if end == start { end - MIN_SPAN } else { start }, end }
        })
    })
}

fn pop_in(channel: &Channel, jump: Span, duration: f32) -> Option<Pop<'_>> {
    let seconds = jump.end - jump.start;
    let start_of = |offset: i32| jump.start + offset as f32 * seconds;
    let change = |offset: i32| {
        let (start, end) = if offset == 0 { (jump.start, jump.end) } else { (start_of(offset), start_of(offset + 1)) };
        // The next span must not start a rounding error before a jump at this one's end.
        let start = if offset == 1 { jump.end } else { start };
        let (start, end) = (start.max(0.0), end.min(duration));
        let share = (end - start) / seconds;
        // A span that an end of the clip cuts short goes by the speed in what is left of it.
        (share > if offset == 0 { 0.99 } else { 0.2 }).then(|| channel.change(start, end) / share)
    };
    // At a low frame rate, good motion changes more in a frame.
    let scale = (seconds / MAX_SPAN).max(1.0);
    let passes = |(degrees, acceleration): (f32, f32), (least, factor): (f32, f32)| {
        degrees > least * scale + factor * acceleration
    };
    // One of a spike's two changes may be lost in the motion, but not both.
    let largest = change(0)?.length().max(change(1).map_or(0.0, Vec3::length));
    if largest < MIN_SPIKE.0 {
        return None;
    }
    let spikes = (1..=MAX_HOLD + 1).filter_map(|back| Some((back, spike(change, back)?)));
    let is_spike = |&(back, spike): &(i32, _)| passes(spike, if back == 1 { MIN_SPIKE } else { MIN_STEP });
    if let Some((back, (degrees, _))) = spikes.into_iter().find(is_spike) {
        return Some(Pop { channel, jump, back: Some(start_of(back + 1)), degrees });
    }
    let (degrees, _) = step(change).filter(|&step| passes(step, MIN_STEP))?;
    Some(Pop { channel, jump, back: None, degrees })
}

/// How far the change at offset 0 is from any that its neighbours lead to, and the acceleration round it.
fn step(change: impl Fn(i32) -> Option<Vec3>) -> Option<(f32, f32)> {
    let (own, known_before, known_after) = (change(0)?, change(-1), change(1));
    let (before, after) = (known_before.or(known_after)?, known_after.or(known_before)?);
    // Slowing to a stop is no jump either.
    let expected = [(before, after), (Vec3::ZERO, before), (Vec3::ZERO, after)];
    let excess = expected.map(|(from, to)| distance_to_segment(own, from, to)).into_iter().fold(f32::MAX, f32::min);
    // At an end of the clip, the side that is not known could be still.
    let across = known_before.unwrap_or_default().distance(known_after.unwrap_or_default());
    let acceleration = difference(change(-2), known_before).max(difference(known_after, change(2))).max(0.7 * across);
    Some((excess, acceleration))
}

/// The same for a jump at offset 0 that another, at offset `back`, undoes.
fn spike(change: impl Fn(i32) -> Option<Vec3>, back: i32) -> Option<(f32, f32)> {
    let (known_before, known_after) = (change(-1), change(back + 1));
    let (before, after) = (known_before.or(known_after)?, known_after.or(known_before)?);
    let excess = |offset: i32| Some(change(offset)? - before.lerp(after, (offset + 1) as f32 / (back + 2) as f32));
    let (out, home) = (excess(0)?, excess(back)?);
    let accelerations = [
        difference(change(-2), known_before),
        difference(known_after, change(back + 2)),
        0.5 * known_before.unwrap_or_default().distance(known_after.unwrap_or_default()),
        (out + home).length(),
    ];
    let while_held = (1..back).filter_map(excess).map(Vec3::length);
    Some((out.length().min(home.length()), accelerations.into_iter().chain(while_held).fold(0.0, f32::max)))
}

fn difference(a: Option<Vec3>, b: Option<Vec3>) -> f32 {
    a.zip(b).map_or(0.0, |(a, b)| a.distance(b))
}

/// Each pop with the smaller ones at its time, the largest first.
fn group(mut pops: Vec<Pop>) -> Vec<Vec<Pop>> {
    pops.sort_by(|a, b| a.jump.start.total_cmp(&b.jump.start));
    let mut groups: Vec<Vec<Pop>> = Vec::new();
    for pop in pops {
        match groups.last_mut().filter(|group| group.iter().rev().any(|other| other.overlaps(&pop))) {
            Some(group) => group.push(pop),
            None => groups.push(vec![pop]),
        }
    }
    groups.iter_mut().for_each(|group| group.sort_by(|a, b| b.degrees.total_cmp(&a.degrees)));
    groups
}

/// Of the spans that see one pop, the shortest that sees nearly all of it.
fn sharpest(pops: Vec<Pop>) -> Option<Pop> {
    let least = 0.9 * pops.first()?.degrees;
    let seconds = |pop: &Pop| pop.jump.end - pop.jump.start;
    pops.into_iter().filter(|pop| pop.degrees >= least).min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
}

/// Not if a toe twitches, if the joint is scaled to nothing, or if other joints undo the turn, as when IK straightens
/// a knee over a planted foot.
fn shows(body: &Body, clip: &Clip, pop: &Pop) -> bool {
    let (node, Span { start, end }) = (pop.channel.node.index(), pop.jump);
    let bone = body.humanoid.as_ref().and_then(|humanoid| humanoid.bone(pop.channel.node));
    if matches!(bone, Some(HumanBone::Toes(_))) && pop.degrees < MIN_FOR_TOES {
        return false;
    }
    let worlds = [2.0 * start - end, start, end].map(|time| body.world(clip, time));
    let rest_volume = body.rest[node].matrix3.determinant().abs();
    if worlds[1..].iter().any(|world| world[node].matrix3.determinant().abs() <= 1e-6 * rest_volume) {
        return false;
    }
    if !pop.channel.is_rotation() || pop.degrees > FLIP && body.is_drawn[node] {
        return true;
    }
    let (chain_end, _) = body.chain_ends[node];
    let [earlier, from, to] = worlds.map(|world| Transform::from_affine(world[chain_end.index()]).rotation);
    turn(from, to).distance(turn(earlier, from)) > 0.5 * pop.degrees
}

/// `pops` are at one time, the largest first.
fn fault(body: &Body, pops: &[Pop]) -> Fault {
    let &Pop { channel, jump, back, degrees } = &pops[0];
    let size = channel.size(body, degrees);
    let is_first_frame = jump.start <= 0.0 && back.is_none();
    let mut message = match back {
        _ if is_first_frame => format!("it jumps {size} after the first frame"),
        None => format!("it jumps {size} within a frame"),
        Some(_) => format!("it jumps {size} and back"),
    };
    let others = pops.iter().filter(|pop| pop.channel.node != channel.node).count();
    if others > 0 {
        message += &format!(" (with {others} more {})", if others == 1 { "joint" } else { "joints" });
    }
    let time = if is_first_frame { 0.0 } else { jump.end };
    Fault { code: Code::Pop, joint: channel.node, time, size, severity: degrees, message }
}
