//! One instance of a wandering crowd, whose transform follows from its player's time.

use glam::{Affine3A, Mat3A, Vec2, Vec3A};

use super::gait::{Gait, conjugate};
use super::path::Path;
use crate::animation::{Player, Wrap};

/// What the instances have in common that play one clip of one model in one way.
#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub gait: Gait,
    pub clip: Option<usize>,
    pub loops: bool,
    /// The clip's seconds in one of the crowd's.
    pub rate: f32,
    pub scale: f32,
    /// Along Y, which brings it to the crowd's floor.
    pub lift: f32,
}

impl Kind {
    /// In the model's directions, and in metres for each of the crowd's seconds.
    pub fn velocity(&self) -> Vec2 {
        self.gait.velocity * self.scale * self.rate
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Walker {
    pub kind: u32,
    pub path: u32,
    /// From that path, for its place in its group and for its tile.
    pub offset: Vec2,
    /// Its turn if it stands. If it walks, what turns its way of going to +X.
    pub turn: Vec2,
    /// Its player's time when the crowd's is 0.
    pub start: f64,
}

impl Walker {
    /// The crowd's time, which is that of its leading player, as this walker's player has it.
    #[inline]
    pub fn clock(&self, kind: &Kind, player: &Player) -> f64 {
        (player.time - self.start) / f64::from(kind.rate)
    }

    /// Whether `player` still plays what was planned for, and keeps the crowd's `time`.
    pub fn is_as_planned(&self, kind: &Kind, player: &Player, time: f64) -> bool {
        let keeps_time = kind.velocity() == Vec2::ZERO || (self.clock(kind, player) - time).abs() < 1e-3;
        player.clip == kind.clip && (player.wrap == Wrap::Loop) == kind.loops && keeps_time
    }

    /// `pace` is how many points of `path` it passes in a second.
    #[inline]
    pub fn world_from_model(&self, kind: &Kind, path: &Path, pace: f64, player: &Player) -> Affine3A {
        let (mut position, mut turn) = (path.0[0], self.turn);
        if path.0.len() > 1 {
            let laps = self.clock(kind, player) * pace / path.0.len() as f64;
            let (on_path, tangent) = path.sample((laps - laps.floor()) as f32);
            (position, turn) = (on_path, tangent.rotate(turn));
        } else if let Some(travel) = kind.gait.travel.filter(|_| kind.gait.velocity == Vec2::ZERO) {
            turn = travel.whole_turn(player.time).rotate(turn);
        }
        turn *= kind.scale;
        position += self.offset - turn.rotate(kind.gait.centre);
        if let Some(travel) = &kind.gait.travel {
            let (origin, own_turn) = travel.at(player.time);
            turn = turn.rotate(conjugate(own_turn));
            position -= turn.rotate(origin);
        }
        Affine3A {
            matrix3: Mat3A::from_cols(
                Vec3A::new(turn.x, 0.0, turn.y),
                Vec3A::Y * kind.scale,
                Vec3A::new(-turn.y, 0.0, turn.x),
            ),
            translation: Vec3A::new(position.x, kind.lift, position.y),
        }
    }
}
