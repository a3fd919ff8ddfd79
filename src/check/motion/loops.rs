//! Finds open loops: clips that are meant to repeat, and end in another pose than they start in.

use glam::Vec3;

use super::body::Body;
use super::channel::{Channel, frame_seconds, metres_for_degree, turn};
use super::clip_name::{Looping, looping};
use super::finding::Fault;
use crate::animation::Clip;
use crate::math::Transform;
use crate::model::Code;
use crate::motion::MAX_CYCLE;

/// In degrees, beyond what a frame of the motion covers.
const MIN_GAP: f32 = 5.0;
/// In degrees. A channel moves if it goes further than the first, and is closed if its gap is under the second.
const MIN_RANGE: f32 = 1.0;
const CLOSED: f32 = 0.5;
/// A clip nearly closes if this share of its moving channels do, or if its gaps are this share of their ranges.
const MIN_CLOSED_SHARE: f32 = 0.7;
const MAX_GAP_SHARE: f32 = 0.15;
/// The same for a clip that travels and has a cycle's name. A take of captured walking has one too.
const MAX_GAP_SHARE_OF_CYCLE: f32 = 0.3;
/// In body sizes.
const MIN_TRAVEL: f32 = 0.25;
/// A node that moves this share of the drawn nodes carries the body.
const ROOT_SHARE: f32 = 0.8;

/// How one channel's end differs from its start, in degrees.
struct Seam<'a> {
    channel: &'a Channel,
    gap: f32,
    /// What remains of the gap after a frame's motion, since many loops leave out the frame that repeats.
    excess: f32,
    /// The furthest that the channel goes from its start.
    range: f32,
    /// The length of the chain that it moves, so that fingers do not outvote legs.
    weight: f32,
}

pub(super) fn find(body: &Body, clip: &Clip) -> Option<Fault> {
    let channels = Channel::all(body, clip);
    let frame = frame_seconds(&channels);
    let travel = (body.centre(&body.world(clip, clip.duration)) - body.centre(&body.world(clip, 0.0))).with_y(0.0);
    let seams: Vec<Seam> = channels.iter().map(|channel| Seam::new(body, clip, channel, frame, travel)).collect();
    let worst = seams.iter().max_by(|a, b| a.excess.total_cmp(&b.excess)).filter(|seam| seam.excess > MIN_GAP)?;

    let moving = || seams.iter().filter(|seam| seam.range > MIN_RANGE);
    let weighted = |value: fn(&Seam) -> f32| moving().map(|seam| seam.weight * value(seam)).sum::<f32>();
    let gap_share = weighted(|seam| seam.gap) / weighted(|seam| seam.range);
    let closed_count = moving().filter(|seam| seam.gap < CLOSED).count();
    let closed_share = weighted(|seam| f32::from(seam.gap < CLOSED)) / weighted(|_| 1.0);
    let mostly_closes = closed_share > MIN_CLOSED_SHARE && closed_count >= 3;
    let nearly_closes = mostly_closes || gap_share < MAX_GAP_SHARE;
    let travels = travel.length() > MIN_TRAVEL * body.size;
    let is_short = clip.duration <= MAX_CYCLE;
    let repeats = is_short && (!travels || gap_share < MAX_GAP_SHARE_OF_CYCLE);
    let reason = match looping(&clip.name) {
        Looping::Stated => "its name says that it loops",
        Looping::Likely if repeats || nearly_closes => "it has a cycle's name",
        Looping::Unknown if mostly_closes || nearly_closes && is_short => "the rest of it closes",
        Looping::Action if mostly_closes => "the rest of it closes",
        _ => return None,
    };
    let size = worst.channel.size(body, worst.gap);
    let message = format!("the clip ends {size} from where it starts, and {reason}");
    let joint = worst.channel.node;
    Some(Fault { code: Code::OpenLoop, joint, time: clip.duration, size, severity: worst.gap, message })
}

impl<'a> Seam<'a> {
    fn new(body: &Body, clip: &Clip, channel: &'a Channel, frame: f32, travel: Vec3) -> Self {
        let (node, end) = (channel.node.index(), clip.duration);
        let is_root = body.drawn_below[node] as f32 >= ROOT_SHARE * body.drawn_count as f32;
        // Travel is no gap, and nor is a turn on the way.
        let counted = |change: Vec3| match (channel.is_rotation(), is_root) {
            (false, true) => change.y.abs(),
            (false, false) => change.length().min(change.distance(travel / metres_for_degree(body))),
            (true, _) => change.length(),
        };
        let mut gap = counted(channel.change(0.0, end));
        if is_root && channel.is_rotation() && travel.length() > MIN_TRAVEL * body.size {
            let [from, to] = [0.0, end].map(|time| Transform::from_affine(body.world(clip, time)[node]).rotation);
            gap = gap.min(turn(from, to).with_y(0.0).length());
        }
        // Some exporters repeat the first or the last frame, so two are looked at on each side.
        let starts = [0.0, frame, end - 2.0 * frame, end - frame];
        let speed = |start: f32| match channel.change(start, start + frame) {
            change if is_root => counted(change),
            change => change.length(),
        };
        let in_a_frame = starts.map(speed).into_iter().fold(0.0, f32::max);
        let ranges = channel.times().iter().map(|&time| counted(channel.change(0.0, time)));
        let weight = body.chain_ends[node].1.min(0.3 * body.size) + 0.02 * body.size;
        Self { channel, gap, excess: gap - in_a_frame, range: ranges.fold(0.0, f32::max), weight }
    }
}
