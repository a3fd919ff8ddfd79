//! The result of comparing two models, as text and as JSON.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::animation::NodeId;
use crate::message::{json_number as number, printable};
use crate::motion::listed_up_to;

/// In seconds. Clips whose lengths differ by less are as long.
const SAME_DURATION: f32 = 0.001;
/// Of the joints or clips that only one model has. The JSON lists them all.
const MAX_NAMES: usize = 12;
const SIDES: [&str; 2] = ["A", "B"];

/// How two models differ. In each array of two, the first model comes first. It displays and serialises as
/// `docs/diff.md` describes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// In metres, as it was given.
    pub tolerance: f32,
    /// How many joints were compared.
    pub paired_joints: usize,
    /// The joints that only one model has.
    pub unpaired_joints: [Vec<String>; 2],
    /// Whether both have meshes, so that their vertices were compared too.
    pub compares_skin: bool,
    /// Whether there is motion that nothing could be compared with: that of unpaired joints, where no skin shows it.
    pub misses_motion: bool,
    /// Where the rest poses are furthest apart. It counts as a difference only if no clips were compared.
    pub rest: Option<Distance>,
    /// The clips that both have, in the first model's order.
    pub clips: Vec<ClipDiff>,
    /// The clips that only one model has.
    pub unpaired_clips: [Vec<String>; 2],
}

/// How one clip differs between two models.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipDiff {
    /// Its index in each model.
    pub indices: [usize; 2],
    /// Its name in each model.
    pub names: [String; 2],
    /// In seconds. The shorter holds its last pose.
    pub durations: [f32; 2],
    /// Where the two are furthest apart; none if they share neither joints nor skin.
    pub furthest: Option<Distance>,
}

/// How far apart two models are, and where.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance {
    /// Between a joint or a vertex and its partner.
    pub metres: f32,
    /// Seconds into the clip.
    pub time: f32,
    /// The name of that joint, or of the one that moves that vertex most.
    pub joint: String,
    /// The [`origin`](Self::origin) or else that joint, as a node of the first model, if that has it.
    pub node: Option<NodeId>,
    /// The highest joint on the way from there to the root that differs too: where to look for a changed key.
    /// None if the distance is within the tolerance, or if only the skin differs.
    pub origin: Option<String>,
    /// The vertex, if the skin is further apart than the joints and than the tolerance.
    pub vertex: Option<MeshVertex>,
}

/// A vertex of one of the two models.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshVertex {
    /// 0 for the first model, and 1 for the second.
    pub model: usize,
    /// The mesh's name.
    pub mesh: String,
    /// The vertex's index in that mesh.
    pub index: usize,
}

impl Diff {
    /// Whether the two have the same clips, and move alike in them.
    pub fn is_same(&self) -> bool {
        let moves_alike = match self.clips.as_slice() {
            [] => is_within(&self.rest, self.tolerance),
            clips => clips.iter().all(|clip| clip.is_same(self.tolerance)),
        };
        moves_alike && !self.misses_motion && self.unpaired_clips.iter().all(Vec::is_empty)
    }
}

impl ClipDiff {
    /// Whether it is as long in both, and nothing in it is further apart than `tolerance`.
    pub fn is_same(&self, tolerance: f32) -> bool {
        self.is_as_long() && is_within(&self.furthest, tolerance)
    }

    fn is_as_long(&self) -> bool {
        (self.durations[0] - self.durations[1]).abs() < SAME_DURATION
    }
}

fn is_within(distance: &Option<Distance>, tolerance: f32) -> bool {
    distance.as_ref().is_some_and(|distance| distance.metres <= tolerance)
}

/// A length in the unit that suits it.
pub(crate) fn length_text(metres: f32) -> String {
    match metres {
        ..0.01 => format!("{:.3} mm", metres * 1e3),
        ..1.0 => format!("{:.1} cm", metres * 1e2),
        _ => format!("{metres:.2} m"),
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} apart at {:.3} s, joint {:?}", length_text(self.metres), self.time, self.joint)?;
        if let Some(MeshVertex { model, mesh, index }) = &self.vertex {
            write!(f, " (vertex {index} of mesh {mesh:?} in {})", SIDES[*model])?;
        }
        match self.origin.as_ref().filter(|&origin| *origin != self.joint) {
            Some(origin) => write!(f, "; the difference starts at joint {origin:?}"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = |is_same: bool| if is_same { "same" } else { "differs" };
        let describe = |distance: &Option<Distance>| match distance {
            Some(distance) => distance.to_string(),
            None => "there is nothing to compare".into(),
        };
        let mut lines = vec![format!("joints: {} in both{}", self.paired_joints, only_in(&self.unpaired_joints))];
        lines.push(format!("clips: {} in both{}", self.clips.len(), only_in(&self.unpaired_clips)));
        if !self.compares_skin {
            lines.push("skin: not compared, since that needs a mesh in both".into());
        }
        if self.misses_motion {
            let why =
                if self.paired_joints == 0 { "no joint is in both" } else { "a joint that only one has is animated" };
            lines.push(format!("motion: differs: {why}"));
        }
        let rests_alike = is_within(&self.rest, self.tolerance);
        if self.clips.is_empty() || !rests_alike {
            lines.push(format!("rest pose: {}: {}", verdict(rests_alike), describe(&self.rest)));
        }
        for clip in &self.clips {
            let ClipDiff { names: [name, other_name], durations: [first, second], furthest, .. } = clip;
            let alias = if name == other_name { String::new() } else { format!(" ({other_name:?} in B)") };
            let lengths = format!("; it lasts {first:.3} s in A and {second:.3} s in B");
            let lengths = if clip.is_as_long() { "" } else { &lengths };
            let verdict = verdict(clip.is_same(self.tolerance));
            lines.push(format!("clip {name:?}{alias}: {verdict}: {}{lengths}", describe(furthest)));
        }
        lines.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
        let outcome = if self.is_same() { "alike" } else { "differently" };
        write!(f, "they move {outcome}, with a tolerance of {}", length_text(self.tolerance))
    }
}

fn only_in(names: &[Vec<String>; 2]) -> String {
    let mut text = String::new();
    for (names, side) in names.iter().zip(SIDES).filter(|(names, _)| !names.is_empty()) {
        text += &format!("; only in {side}: {}", listed_up_to(names, MAX_NAMES));
    }
    text
}

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let clip_json = |clip: &ClipDiff| {
            let mut object = distance_json(clip.furthest.as_ref());
            object["name"] = json!(clip.names[0]);
            object["name_in_b"] = json!(clip.names[1]);
            object["durations"] = json!(clip.durations.map(number));
            object["same"] = json!(clip.is_same(self.tolerance));
            object
        };
        let ([joints_in_a, joints_in_b], [clips_in_a, clips_in_b]) = (&self.unpaired_joints, &self.unpaired_clips);
        let diff = json!({
            "same": self.is_same(),
            "tolerance": number(self.tolerance),
            "skin_compared": self.compares_skin,
            "joints_in_both": self.paired_joints,
            "only_in_a": { "joints": joints_in_a, "clips": clips_in_a },
            "only_in_b": { "joints": joints_in_b, "clips": clips_in_b },
            "rest_pose": distance_json(self.rest.as_ref()),
            "clips": self.clips.iter().map(clip_json).collect::<Vec<_>>(),
        });
        diff.serialize(serializer)
    }
}

fn distance_json(distance: Option<&Distance>) -> Value {
    let vertex_json = |vertex: &MeshVertex| json!({ "model": SIDES[vertex.model].to_lowercase(), "mesh": vertex.mesh, "index": vertex.index });
    json!({
        "distance": distance.map(|distance| number(distance.metres)),
        "time": distance.map(|distance| number(distance.time)),
        "joint": distance.map(|distance| &distance.joint),
        "origin": distance.and_then(|distance| distance.origin.as_ref()),
        "vertex": distance.and_then(|distance| distance.vertex.as_ref()).map(vertex_json),
    })
}
