//! Polygons for the primitive shapes: cubes, planes, spheres, cylinders, cones and capsules.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use super::prim::Prim;

const SIDES: usize = 32;

#[derive(Default)]
pub(super) struct Polygons {
    pub points: Vec<Vec3>,
    /// For each point; empty for flat faces.
    pub normals: Vec<Vec3>,
    /// The points of each quadrilateral or triangle.
    pub faces: Vec<Vec<usize>>,
}

pub(super) fn is_shape(type_name: &str) -> bool {
    ["Cube", "Plane", "Sphere", "Cylinder", "Cylinder_1", "Cone", "Capsule", "Capsule_1"].contains(&type_name)
}

pub(super) fn read(prim: &Prim) -> Polygons {
    let number = |name, default| prim.number(name).unwrap_or(default);
    let is_capsule = prim.type_name().starts_with("Capsule");
    let half_height = number("height", if is_capsule { 1.0 } else { 2.0 }) / 2.0;
    let radius = number("radius", if is_capsule { 0.5 } else { 1.0 });
    let (bottom, top) = (number("radiusBottom", radius), number("radiusTop", radius));
    let axis = prim.text("axis").unwrap_or_default();
    let mut polygons = match prim.type_name() {
        "Cube" => cube(number("size", 2.0) / 2.0),
        "Plane" => {
            let (width, length) = (number("width", 2.0), number("length", 2.0));
            plane(if axis == "X" || axis == "Y" { Vec2::new(length, width) } else { Vec2::new(width, length) } / 2.0)
        }
        "Sphere" => capsule(radius, radius, 0.0),
        "Cone" => frustum(radius, 0.0, half_height),
        _ if is_capsule => capsule(bottom, top, half_height),
        _ => frustum(bottom, top, half_height),
    };
    // The shapes are made along Z.
    for vector in polygons.points.iter_mut().chain(&mut polygons.normals) {
        match axis.as_str() {
            "X" => *vector = Vec3::new(vector.z, vector.x, vector.y),
            "Y" => *vector = Vec3::new(vector.y, vector.z, vector.x),
            _ => {}
        }
    }
    polygons
}

fn cube(half_size: f32) -> Polygons {
    let point = |bits: usize| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -half_size } else { half_size }));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Polygons { points: (0..8).map(point).collect(), faces: faces.map(Vec::from).into(), normals: Vec::new() }
}

fn plane(half: Vec2) -> Polygons {
    let points = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|sign| (half * Vec2::from(sign)).extend(0.0));
    Polygons { points: points.into(), faces: vec![vec![0, 1, 2, 3]], normals: Vec::new() }
}

fn frustum(bottom: f32, top: f32, half_height: f32) -> Polygons {
    let outline = [[0.0, -half_height], [bottom, -half_height], [top, half_height], [0.0, half_height]].map(Vec2::from);
    let mut polygons = Polygons::default();
    for &[from, to] in outline.array_windows().filter(|[from, to]| from != to) {
        let normal = -(to - from).perp().normalize_or_zero();
        revolve(&[(from, normal), (to, normal)], &mut polygons);
    }
    polygons
}

fn capsule(bottom: f32, top: f32, half_height: f32) -> Polygons {
    const STEPS: usize = SIDES / 4;
    let cap = |start: f32, radius: f32, height: f32| {
        (0..=STEPS).map(move |step| {
            let normal = Vec2::from_angle(start + FRAC_PI_2 * step as f32 / STEPS as f32);
            let normal = if normal.x.abs() < 1e-6 { normal.with_x(0.0) } else { normal };
            (normal * radius + Vec2::Y * height, normal)
        })
    };
    let mut outline: Vec<_> = cap(-FRAC_PI_2, bottom, -half_height).chain(cap(0.0, top, half_height)).collect();
    outline.dedup();
    let mut polygons = Polygons::default();
    revolve(&outline, &mut polygons);
    polygons
}

/// Turns an outline about Z. Each of its points is a radius and a height, with its normal.
fn revolve(outline: &[(Vec2, Vec2)], polygons: &mut Polygons) {
    let first = polygons.points.len();
    for (point, normal) in outline {
        for side in 0..SIDES {
            let outward = Vec2::from_angle(TAU * side as f32 / SIDES as f32);
            polygons.points.push((outward * point.x).extend(point.y));
            polygons.normals.push((outward * normal.x).extend(normal.y));
        }
    }
    for (ring, [lower, upper]) in outline.array_windows().enumerate() {
        for side in 0..SIDES {
            let point = |ring, side| first + ring * SIDES + side % SIDES;
            let mut face =
                vec![point(ring, side), point(ring, side + 1), point(ring + 1, side + 1), point(ring + 1, side)];
            if upper.0.x == 0.0 {
                face.remove(3);
            } else if lower.0.x == 0.0 {
                face.remove(0);
            }
            polygons.faces.push(face);
        }
    }
}
