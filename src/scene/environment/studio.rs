//! The default environment: a grey room with five soft boxes, for a camera that stands towards +Z.

use glam::{FloatExt, Mat3, Vec2, Vec3, Vec3Swizzles};

/// The azimuth and the elevation of the key light, in degrees. The sun stands there too, and casts its shadow.
pub const KEY_LIGHT: Vec2 = Vec2::new(-38.0, 40.0);

const CEILING: Vec3 = Vec3::new(0.62, 0.66, 0.72);
const WALLS: Vec3 = Vec3::splat(0.42);
const FLOOR: Vec3 = Vec3::new(0.36, 0.34, 0.32);

struct SoftBox {
    /// Its azimuth and elevation, in degrees.
    place: Vec2,
    /// At a distance of 1.
    half_size: Vec2,
    radiance: Vec3,
}

const SOFT_BOXES: [SoftBox; 5] = [
    SoftBox { place: KEY_LIGHT, half_size: Vec2::new(0.32, 0.26), radiance: Vec3::new(6.0, 5.8, 5.5) },
    // The fill, low enough to reach under a brow.
    SoftBox { place: Vec2::new(48.0, 12.0), half_size: Vec2::new(0.36, 0.5), radiance: Vec3::new(2.6, 2.75, 3.0) },
    // Two rim lights, which part a dark figure from the background.
    SoftBox { place: Vec2::new(138.0, 24.0), half_size: Vec2::new(0.14, 0.55), radiance: Vec3::new(8.0, 8.4, 9.0) },
    SoftBox { place: Vec2::new(-128.0, 18.0), half_size: Vec2::new(0.12, 0.5), radiance: Vec3::new(5.0, 4.8, 4.5) },
    SoftBox { place: Vec2::new(180.0, 72.0), half_size: Vec2::new(0.45, 0.2), radiance: Vec3::splat(3.0) },
];

/// Turns +Z to this azimuth, from +Z towards +X, and this elevation, in degrees.
pub fn turn_to(place: Vec2) -> Mat3 {
    Mat3::from_rotation_y(place.x.to_radians()) * Mat3::from_rotation_x(-place.y.to_radians())
}

/// The light from each direction.
pub fn radiance() -> impl Fn(Vec3) -> Vec3 {
    let box_from_room = SOFT_BOXES.map(|soft_box| turn_to(soft_box.place).transpose());
    move |direction| {
        let mut light =
            FLOOR.lerp(WALLS, direction.y.smoothstep(-0.2, 0.0)).lerp(CEILING, direction.y.smoothstep(0.0, 0.8));
        for (soft_box, box_from_room) in SOFT_BOXES.iter().zip(&box_from_room) {
            let seen = *box_from_room * direction;
            if seen.z > 0.5 {
                let from_middle = (seen.xy() / seen.z / soft_box.half_size).abs();
                light += soft_box.radiance * from_middle.map(|at| 1.0 - at.smoothstep(0.8, 1.2)).element_product();
            }
        }
        light
    }
}
