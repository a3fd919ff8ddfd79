//! Swells a simplified shape until it covers as much as the model does, and measures how well it then matches.
//!
//! Dropping vertices shrinks a body, and by a share that shows in a crowd even where no one instance looks wrong.

use std::collections::HashMap;

use glam::Vec3;

use super::canvas::{self, Hit};
use super::catalogue::{Catalogue, compact};
use super::portraits::Portrait;
use super::source::Source;

/// The mean distance between the silhouettes that is allowed, as a share of the error. The furthest is several times that.
const MEAN_ERROR: f32 = 0.19;
/// The most of the model's cover that may be misplaced, however small it is on screen.
const MOST_MISPLACED: f32 = 0.45;
/// How far the cover may be off over all portraits, and in each of them on average.
const COVER_TOLERANCE: f32 = 0.015;
const VIEW_TOLERANCE: f32 = 0.055;

pub(super) struct Fit {
    /// What to add to each vertex, in its mesh's space.
    pub offsets: HashMap<usize, Vec3>,
    /// The shape in each portrait's pose and view.
    pub pictures: Vec<Vec<Option<Hit>>>,
    pub is_close: bool,
}

impl Fit {
    /// `error` is a share of the model's diagonal.
    pub fn new(catalogue: &Catalogue, source: &Source, triangles: &[u32], error: f32) -> Self {
        let outwards = outwards(source, triangles);
        let mut indices = triangles.to_vec();
        let vertices = compact(&mut indices, []);
        // Each vertex in each portrait, and which way it moves there.
        let rays = |Portrait { viewpoint, .. }: &Portrait| -> Vec<[Vec3; 2]> {
            let ray = |&vertex: &usize| {
                [
                    viewpoint.place(catalogue, vertex),
                    viewpoint.matrix(catalogue, vertex).transform_vector3(outwards[&vertex]),
                ]
            };
            vertices.iter().map(ray).collect()
        };
        let rays: Vec<_> = source.portraits.iter().map(rays).collect();
        let draw = |amount: f32| -> Vec<_> {
            let points =
                |rays: &Vec<[Vec3; 2]>| rays.iter().map(|[place, way]| place + way * amount).collect::<Vec<_>>();
            rays.iter().map(|rays| canvas::draw(&points(rays), &indices)).collect()
        };

        let seen = || source.portraits.iter().flat_map(|portrait| &portrait.pixels);
        let wanted = seen().flatten().count() as f32;
        let shortfall = |pictures: &[Vec<Option<Hit>>]| wanted - pictures.iter().flatten().flatten().count() as f32;
        // Moving the silhouette out by a length adds about that length times its perimeter.
        let gain: f32 = source.portraits.iter().map(|portrait| portrait.perimeter() * portrait.viewpoint.scale).sum();
        let (mut amount, mut pictures) = (0.0, draw(0.0));
        for _ in 0..5 {
            if shortfall(&pictures).abs() <= wanted * COVER_TOLERANCE / 5.0 {
                break;
            }
            amount = (amount + shortfall(&pictures) / gain).clamp(-error, error);
            pictures = draw(amount);
        }
        let misplaced =
            pictures.iter().flatten().zip(seen()).filter(|(own, seen)| own.is_some() != seen.is_some()).count() as f32;
        let uneven = pictures
            .iter()
            .zip(&source.portraits)
            .map(|(own, portrait)| own.iter().flatten().count().abs_diff(portrait.cover()));
        let is_close = uneven.sum::<usize>() as f32 <= wanted * VIEW_TOLERANCE
            && shortfall(&pictures).abs() <= wanted * COVER_TOLERANCE
            && misplaced <= (MEAN_ERROR * error * gain).min(MOST_MISPLACED * wanted);
        Self { offsets: outwards.into_iter().map(|(vertex, way)| (vertex, way * amount)).collect(), pictures, is_close }
    }
}

/// For each vertex, the step in its mesh's space that takes it outwards by the model's diagonal.
/// Copies of a vertex go the same way, so that no seam opens.
fn outwards(source: &Source, triangles: &[u32]) -> HashMap<usize, Vec3> {
    let mut normals: HashMap<u32, Vec3> = HashMap::new();
    for triangle in triangles.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|corner| source.positions[corner as usize]);
        let normal =
            (b - a).cross(c - a).normalize_or_zero() * source.from_mesh[triangle[0] as usize].determinant().signum();
        triangle.iter().for_each(|&corner| *normals.entry(source.welded[corner as usize]).or_default() += normal);
    }
    let way = |vertex: usize| source.from_mesh[vertex].inverse() * normals[&source.welded[vertex]].normalize_or_zero();
    triangles
        .iter()
        .map(|&vertex| (vertex as usize, Some(way(vertex as usize)).filter(|way| way.is_finite()).unwrap_or_default()))
        .collect()
}
