//! The square of floor that paths are planned on, and the discs that move on it.

use glam::{UVec2, Vec2};

/// A body's tightest turn has a radius of so many of its own, but within the ways that it goes in these seconds.
const TURN_RADII: f32 = 3.0;
const TURN_SECONDS: [f32; 2] = [0.2, 10.0];

/// A disc that goes at one speed, which is zero for one who stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub radius: f32,
    pub speed: f32,
}

impl Body {
    /// The tightest turn that it makes. Planted feet slip in proportion to the curvature.
    pub fn turn_radius(self) -> f32 {
        (TURN_RADII * self.radius).clamp(TURN_SECONDS[0] * self.speed, TURN_SECONDS[1] * self.speed)
    }
}

/// Bodies of one speed that keep together: each takes the same path, moved by its offset.
#[derive(Clone, Debug)]
pub(super) struct Group {
    /// With the largest radius among them.
    pub body: Body,
    /// Indices of bodies.
    pub members: Vec<usize>,
    pub offsets: Vec<Vec2>,
}

impl Group {
    /// Of a disc round all members.
    pub fn radius(&self) -> f32 {
        self.body.radius + self.offsets.iter().map(|offset| offset.length()).fold(0.0, f32::max)
    }
}

/// A disc whose place is given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub centre: Vec2,
    pub radius: f32,
}

/// With several tiles, the same paths repeat on each, and cross from one into the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    /// Of one tile.
    pub side: f32,
    pub tiles: UVec2,
}

impl Field {
    pub fn repeats(self) -> bool {
        self.tiles != UVec2::ONE
    }

    /// The centre of the tile that is planned, for all tiles together to be centred on the origin.
    pub fn first_centre(self) -> Vec2 {
        (self.tiles - 1).as_vec2() * -0.5 * self.side
    }

    /// From the tile that is planned to the one of this index.
    pub fn tile_offset(self, tile: u32) -> Vec2 {
        UVec2::new(tile % self.tiles.x, tile / self.tiles.x).as_vec2() * self.side
    }

    /// The offset to the nearest repeat of what is at `offset`.
    #[inline]
    pub fn nearest(self, offset: Vec2) -> Vec2 {
        if self.repeats() && offset.abs().max_element() > 0.5 * self.side {
            return offset - (offset / self.side).round() * self.side;
        }
        offset
    }
}
