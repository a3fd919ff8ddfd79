//! Expressions: named weights that each move several morphs, and may hold others back.

use serde::{Deserialize, Serialize};

use super::VrmData;

/// A named face of a VRM avatar, such as `happy`, `blink` or `aa`.
///
/// Its weight is one of the pose's morph weights, so clips key it as they do a morph. That weight moves no vertex
/// until [`apply_expressions`](crate::motion::apply_expressions) turns it into those of the morphs that it binds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expression {
    /// For a preset of either version, the name that version 1.0 gives it.
    pub name: String,
    /// The index of its weight in [`Pose::morph_weights`](crate::animation::Pose::morph_weights).
    pub morph: usize,
    /// Each morph that it moves, and the weight that it adds to that when its own is 1.
    pub binds: Vec<(usize, f32)>,
    /// Whether it is fully on above a weight of 0.5, and otherwise off.
    pub is_binary: bool,
    /// What it does to each [`ExpressionGroup`].
    pub(crate) overrides: [Override; 3],
}

/// The presets that another expression can hold back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExpressionGroup {
    Blink,
    LookAt,
    Mouth,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Override {
    #[default]
    None,
    /// Any weight turns the group off.
    Block,
    /// The group fades out as the weight rises.
    Blend,
}

impl ExpressionGroup {
    pub const ALL: [Self; 3] = [Self::Blink, Self::LookAt, Self::Mouth];

    pub fn of(name: &str) -> Option<Self> {
        match name {
            "blink" | "blinkLeft" | "blinkRight" => Some(Self::Blink),
            "lookUp" | "lookDown" | "lookLeft" | "lookRight" => Some(Self::LookAt),
            "aa" | "ih" | "ou" | "ee" | "oh" => Some(Self::Mouth),
            _ => None,
        }
    }
}

impl Expression {
    /// Its weight before any override.
    fn own_weight(&self, morph_weights: &[f32]) -> f32 {
        let weight = morph_weights[self.morph].clamp(0.0, 1.0);
        if self.is_binary { f32::from(weight > 0.5) } else { weight }
    }

    /// Whether it is in the state that makes some morph jump as it is entered or left.
    pub(crate) fn is_switched_on(&self, morph_weights: &[f32]) -> bool {
        (self.is_binary || self.overrides != [Override::None; 3]) && self.own_weight(morph_weights) > 0.0
    }
}

impl VrmData {
    /// Adds what the expressions among `morph_weights` give to each morph, times `factor`. Their own weights stay.
    pub(crate) fn add_expressions(&self, morph_weights: &mut [f32], factor: f32) {
        let shares = ExpressionGroup::ALL.map(|group| {
            let taken = self.expressions.iter().map(|expression| match expression.overrides[group as usize] {
                Override::None => 0.0,
                Override::Block => expression.own_weight(morph_weights).ceil(),
                Override::Blend => expression.own_weight(morph_weights),
            });
            (1.0 - taken.sum::<f32>()).max(0.0)
        });
        for expression in &self.expressions {
            let share = ExpressionGroup::of(&expression.name).map_or(1.0, |group| shares[group as usize]);
            // A binary expression is never partly on.
            let share = if expression.is_binary { share.floor() } else { share };
            let weight = expression.own_weight(morph_weights) * share * factor;
            expression.binds.iter().for_each(|&(morph, bound)| morph_weights[morph] += bound * weight);
        }
    }
}
