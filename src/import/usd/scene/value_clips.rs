//! What `openusd` needs help with under value clips: attributes that only clips have, and jumps in time.

use openusd::sdf::Value;
use openusd::usd;

use super::values::Numbers;

/// What the clips of a prim and of its ancestors do.
#[derive(Clone, Copy, Default)]
pub(super) struct ValueClips {
    pub apply: bool,
    /// Whether one maps a time of the stage to two of its own, as a loop does.
    pub jump: bool,
}

impl ValueClips {
    /// These, and those of the prim itself.
    pub fn with(self, prim: &usd::Prim) -> Self {
        let api = usd::ClipsAPI::new(prim);
        let sets = prim.clip_sets().unwrap_or_default();
        let jumps =
            |set: &String| api.clip_times(set).is_ok_and(|times| times.array_windows().any(|[a, b]| a.x == b.x));
        Self { apply: self.apply || !sets.is_empty(), jump: self.jump || sets.iter().any(jumps) }
    }
}

/// The names and types of the attributes that move a prim, which its schema gives it though no layer declares them.
pub(super) fn moving_attributes(type_name: &str) -> &'static [(&'static str, &'static str)] {
    match type_name {
        "SkelAnimation" => &[
            ("translations", "float3[]"),
            ("rotations", "quatf[]"),
            ("scales", "half3[]"),
            ("blendShapeWeights", "float[]"),
        ],
        "Mesh" => &[("points", "point3f[]"), ("visibility", "token")],
        "PointInstancer" => &[
            ("protoIndices", "int[]"),
            ("positions", "point3f[]"),
            ("orientations", "quath[]"),
            ("orientationsf", "quatf[]"),
            ("scales", "float3[]"),
            ("visibility", "token"),
        ],
        "Xform" | "Scope" | "SkelRoot" => &[("visibility", "token")],
        _ => &[],
    }
}

/// Whether the values on the two sides of one time differ by more than rounding.
pub(super) fn is_jump(before: &Value, after: &Value) -> bool {
    let (Some(before), Some(after)) = (Numbers::new(before), Numbers::new(after)) else { return false };
    before.flat.iter().zip(&after.flat).any(|(before, after)| (before - after).abs() > 1e-5 * (1.0 + after.abs()))
}
