//! Inflates a simplified mesh to match the model's silhouette, and measures how well it then does.
//!
//! Dropping vertices shrinks a body, and by a share that shows in a crowd even where no one instance looks wrong.

use std::collections::HashMap;

use glam::Vec3;

use super::rasteriser::{Fragments, rasterise};
use super::reference_view::ReferenceView;
use super::simplifier::Simplifier;
use super::vertex_pool::{VertexPool, compact};

/// The mean distance between the silhouettes that is allowed, as a share of the error. The furthest is several times that.
const MEAN_ERROR: f32 = 0.19;
/// The share of the model's coverage that may be misplaced, however small it is on screen.
const MAX_MISPLACED: f32 = 0.45;
/// How far the coverage may be off over all views, and in each of them on average.
const COVERAGE_TOLERANCE: f32 = 0.015;
const VIEW_TOLERANCE: f32 = 0.055;
const NEWTON_STEPS: usize = 5;

pub(super) struct Inflation {
    /// What to add to each vertex, in its mesh's space.
    pub offsets: HashMap<usize, Vec3>,
    /// The inflated mesh in each reference view.
    pub images: Vec<Fragments>,
    /// Whether its silhouettes are near enough to the model's.
    pub matches: bool,
}

/// A vertex on the screen of one view, and the way that it moves there as the mesh is inflated.
struct Ray {
    origin: Vec3,
    direction: Vec3,
}

impl Inflation {
    /// `error` is a share of the model's diagonal.
    pub fn new(
        pool: &VertexPool,
        simplifier: &Simplifier,
        views: &[ReferenceView],
        triangles: &[u32],
        error: f32,
    ) -> Self {
        let directions = outward_directions(simplifier, triangles);
        let mut indices = triangles.to_vec();
        let vertices = compact(&mut indices, []);
        let rays_in = |ReferenceView { viewpoint, .. }: &ReferenceView| -> Vec<Ray> {
            let ray = |&vertex: &usize| Ray {
                origin: viewpoint.project(pool, vertex),
                direction: viewpoint.screen_from_mesh(pool, vertex).transform_vector3(directions[&vertex]),
            };
            vertices.iter().map(ray).collect()
        };
        let rays: Vec<Vec<Ray>> = views.iter().map(rays_in).collect();
        let render = |amount: f32| -> Vec<Fragments> {
            let points = |rays: &[Ray]| rays.iter().map(|ray| ray.origin + ray.direction * amount).collect::<Vec<_>>();
            rays.iter().map(|rays| rasterise(&points(rays), &indices)).collect()
        };

        let wanted = views.iter().map(ReferenceView::coverage).sum::<usize>() as f32;
        let shortfall = |images: &[Fragments]| wanted - images.iter().map(coverage).sum::<usize>() as f32;
        // Moving the silhouette out by a length adds about that length times its perimeter.
        let slope: f32 = views.iter().map(|view| view.perimeter() * view.viewpoint.scale).sum();
        let (mut amount, mut images) = (0.0, render(0.0));
        for _ in 0..NEWTON_STEPS {
            if shortfall(&images).abs() <= wanted * COVERAGE_TOLERANCE / 5.0 {
                break;
            }
            amount = (amount + shortfall(&images) / slope).clamp(-error, error);
            images = render(amount);
        }

        let (mut misplaced, mut coverage_error) = (0, 0);
        for (image, view) in images.iter().zip(views) {
            misplaced += image.iter().zip(&view.pixels).filter(|(own, full)| own.is_some() != full.is_some()).count();
            coverage_error += coverage(image).abs_diff(view.coverage());
        }
        let matches = coverage_error as f32 <= wanted * VIEW_TOLERANCE
            && shortfall(&images).abs() <= wanted * COVERAGE_TOLERANCE
            && misplaced as f32 <= (MEAN_ERROR * error * slope).min(MAX_MISPLACED * wanted);
        let offsets = directions.into_iter().map(|(vertex, direction)| (vertex, direction * amount)).collect();
        Self { offsets, images, matches }
    }
}

fn coverage(image: &Fragments) -> usize {
    image.iter().flatten().count()
}

/// For each vertex, the step in its mesh's space that takes it outwards by the model's diagonal.
/// Copies of a vertex go the same way, so that no seam opens.
fn outward_directions(simplifier: &Simplifier, triangles: &[u32]) -> HashMap<usize, Vec3> {
    let Simplifier { positions, rest_from_mesh, welded, .. } = simplifier;
    let mut normals: HashMap<u32, Vec3> = HashMap::new();
    for triangle in triangles.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        let handedness = rest_from_mesh[triangle[0] as usize].determinant().signum();
        let normal = (b - a).cross(c - a).normalize_or_zero() * handedness;
        for &vertex in triangle {
            *normals.entry(welded[vertex as usize]).or_default() += normal;
        }
    }
    let direction = |vertex: usize| {
        let direction = rest_from_mesh[vertex].inverse() * normals[&welded[vertex]].normalize_or_zero();
        if direction.is_finite() { direction } else { Vec3::ZERO }
    };
    triangles.iter().map(|&vertex| (vertex as usize, direction(vertex as usize))).collect()
}
