//! Moves the vertices of a simplified mesh to match the model's silhouettes, and measures how well it then does.
//!
//! Dropping vertices shrinks a body, and by a share that shows in a crowd even where no one instance looks wrong. So
//! every level is inflated. On a proxy mesh each vertex also moves by itself, which lets far fewer of them do.

use glam::{Mat3A, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::compact::compact;
use super::parts::Parts;
use super::rasteriser::SIDE;
use super::reference_view::ReferenceView;
use super::silhouette::{DistanceField, Silhouette};
use super::simplifier::Simplifier;
use super::vertex_pool::VertexPool;

/// The mean distance between the silhouettes that is allowed, as a share of the error. The furthest is several times that.
const MEAN_ERROR: f32 = 0.21;
/// The same for a proxy mesh, whose shading is rougher.
const MEAN_PROXY_ERROR: f32 = 0.16;
/// The share of the model's coverage that may be misplaced, however small it is on screen.
const MAX_MISPLACED: f32 = 0.28;
/// How far the coverage may be off over all views, and in each of them on average.
const COVERAGE_TOLERANCE: f32 = 0.015;
const VIEW_TOLERANCE: f32 = 0.055;
const NEWTON_STEPS: usize = 5;

const FITTING_STEPS: usize = 5;
/// Pixels between the samples along an edge.
const SAMPLE_SPACING: f32 = 3.0;
/// As shares of the error: how far one sample may ask its edge to move, and how far a point may move in all.
const MAX_PULL: f32 = 0.5;
const MAX_OFFSET: f32 = 1.5;
/// What holds a point still in a direction that few views see: a share of its mean weight, and a weight in pixels.
const DAMPING: f32 = 0.1;
const MIN_WEIGHT: f32 = 1.0;
/// Each point is solved for as if its neighbours moved with it, which falls short.
const OVER_RELAXATION: f32 = 1.6;
/// The share of the missing coverage that each step adds to the margin.
const MARGIN_RATE: f32 = 0.7;

/// A view that vertices are fitted to, with a distance field for each silhouette.
pub(super) struct FittingView {
    view: ReferenceView,
    fields: Vec<DistanceField>,
}

/// A simplified mesh whose vertices may move.
pub(super) struct Fit<'a> {
    pool: &'a VertexPool,
    pub parts: Parts,
    /// A share of the model's diagonal.
    error: f32,
    /// For each vertex, its point. Copies of a vertex share one, so that no seam opens.
    points: Vec<u32>,
    /// For each vertex, from the simplifier's space to its mesh's.
    mesh_from_rest: Vec<Mat3A>,
    /// For each point, in the simplifier's space: which way is out, and how far it has moved.
    outward: Vec<Vec3>,
    offsets: Vec<Vec3>,
}

/// A vertex on the screen of one view, and how its X and Y there change with its offset.
struct ScreenVertex {
    origin: Vec2,
    gradients: [Vec3; 2],
}

/// Sums over all silhouettes, in pixels.
#[derive(Default)]
struct Comparison {
    wanted: f32,
    shortfall: f32,
    coverage_error: f32,
    misplaced: f32,
}

/// An edge of a triangle, with the triangle's third vertex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    /// The lower first.
    points: [u32; 2],
    see_through: bool,
    vertices: [u32; 3],
}

/// Asks a point to move so that its offset's dot product with `gradient` grows by `distance`.
struct Constraint {
    point: u32,
    gradient: Vec3A,
    distance: f32,
    weight: f32,
}

impl FittingView {
    pub fn new(view: ReferenceView) -> Self {
        Self { fields: view.silhouettes.iter().map(DistanceField::new).collect(), view }
    }
}

impl<'a> Fit<'a> {
    pub fn new(pool: &'a VertexPool, simplifier: &Simplifier, parts: Parts, error: f32) -> Self {
        let mut points: Vec<u32> = parts.vertices.iter().map(|&vertex| simplifier.welded[vertex]).collect();
        let count = compact(&mut points, 0..0).len();
        let invert = |&vertex: &usize| Some(simplifier.rest_from_mesh(vertex).inverse()).filter(Mat3A::is_finite);
        let mesh_from_rest: Vec<Mat3A> =
            parts.vertices.iter().map(|vertex| invert(vertex).unwrap_or(Mat3A::ZERO)).collect();
        let mut outward = vec![Vec3::ZERO; count];
        for triangle in 0..parts.triangles.len() {
            let [a, b, c] = parts.corners(triangle, &parts.vertices).map(|vertex| simplifier.positions[vertex]);
            let handedness = parts.corners(triangle, &mesh_from_rest)[0].determinant().signum();
            let normal = ((b - a).cross(c - a) * handedness).normalize_or_zero();
            parts.corners(triangle, &points).into_iter().for_each(|point| outward[point as usize] += normal);
        }
        outward.iter_mut().for_each(|direction| *direction = direction.normalize_or_zero());
        Self { pool, parts, error, points, mesh_from_rest, outward, offsets: vec![Vec3::ZERO; count] }
    }

    /// Where the vertices now are in their meshes.
    pub fn positions(&self) -> Vec<Vec3> {
        let mut positions = self.pool.positions(&self.parts.vertices);
        for (vertex, position) in positions.iter_mut().enumerate() {
            *position += self.mesh_from_rest[vertex] * self.offsets[self.points[vertex] as usize];
        }
        positions
    }

    /// Inflates the mesh until it covers as much as the model does. Says how far its silhouettes then are from the
    /// model's, where 1 is the most that the level allows.
    pub fn inflate(&mut self, views: &[ReferenceView]) -> f32 {
        let screens: Vec<_> = views.par_iter().map(|view| self.on_screen(view)).collect();
        // Moving the silhouette out by a length adds about that length times its perimeter.
        let slope: f32 = views.iter().map(|view| perimeter(view) * view.viewpoint.scale).sum();
        let (mut amount, mut comparison) = (0.0, self.compare(views, &screens));
        for _ in 0..NEWTON_STEPS {
            if comparison.shortfall.abs() <= comparison.wanted * COVERAGE_TOLERANCE / 4.0 {
                break;
            }
            let step = (amount + comparison.shortfall / slope).clamp(-self.error, self.error) - amount;
            self.offsets.iter_mut().zip(&self.outward).for_each(|(offset, outward)| *offset += *outward * step);
            amount += step;
            comparison = self.compare(views, &screens);
        }
        let Comparison { wanted, shortfall, coverage_error, misplaced } = comparison;
        let has_proxy = self.parts.kinds.iter().any(|kind| kind.material.is_none());
        let mean_error = if has_proxy { MEAN_PROXY_ERROR } else { MEAN_ERROR };
        let ratios = [
            coverage_error / (wanted * VIEW_TOLERANCE),
            shortfall.abs() / (wanted * COVERAGE_TOLERANCE),
            misplaced / (mean_error * self.error * slope).min(MAX_MISPLACED * wanted),
        ];
        ratios.into_iter().fold(0.0, f32::max)
    }

    /// Moves each point of the proxy mesh towards the model's silhouettes, in the views in which it lies on its own.
    pub fn move_points(&mut self, views: &[FittingView]) {
        let screens: Vec<_> = views.par_iter().map(|fitting| self.on_screen(&fitting.view)).collect();
        let edges = self.half_edges();
        let mut is_free = vec![true; self.offsets.len()];
        // A texture would slide with its vertices.
        for triangle in self.parts.triangles_where(|kind| kind.material.is_some()) {
            self.parts.corners(triangle, &self.points).into_iter().for_each(|point| is_free[point as usize] = false);
        }
        let slope: f32 = views.iter().map(|fitting| perimeter(&fitting.view) * fitting.view.viewpoint.scale).sum();
        // The nearest silhouette is a smaller one than the model's, so all points aim this far outside it.
        let mut margin = 0.0;
        for step in 0..FITTING_STEPS {
            let of_view =
                |(view, screen): (&FittingView, &Vec<ScreenVertex>)| self.constraints(view, screen, &edges, margin);
            let per_view: Vec<_> = views.par_iter().zip(&screens).map(of_view).collect();
            if step > 0 {
                margin += per_view.iter().map(|(_, shortfall)| shortfall).sum::<f32>() / slope * MARGIN_RATE;
            }

            // Damped least squares, for each point by itself.
            let mut equations = vec![(Mat3A::ZERO, Vec3A::ZERO); self.offsets.len()];
            for &Constraint { point, gradient, distance, weight } in per_view.iter().flat_map(|(all, _)| all) {
                let ((matrix, target), weighted) = (&mut equations[point as usize], gradient * weight);
                *matrix += Mat3A::from_cols(weighted * gradient.x, weighted * gradient.y, weighted * gradient.z);
                *target += weighted * distance;
            }
            for (point, (matrix, target)) in equations.into_iter().enumerate().filter(|&(point, _)| is_free[point]) {
                let mean = (matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z) / 3.0;
                let step =
                    (matrix + Mat3A::IDENTITY * (mean * DAMPING + MIN_WEIGHT)).inverse() * target * OVER_RELAXATION;
                if step.is_finite() {
                    self.offsets[point] =
                        (self.offsets[point] + Vec3::from(step)).clamp_length_max(self.error * MAX_OFFSET);
                }
            }
        }
    }

    fn on_screen(&self, ReferenceView { viewpoint, .. }: &ReferenceView) -> Vec<ScreenVertex> {
        let place = |(&vertex, mesh_from_rest): (&usize, &Mat3A)| {
            let (screen_from_mesh, (mesh, index)) =
                (viewpoint.screen_from_mesh(self.pool, vertex), self.pool.find(vertex));
            let position = mesh.vertices.positions[index] + viewpoint.morph_deltas(self.pool, vertex).0;
            let rows = (screen_from_mesh.matrix3 * *mesh_from_rest).transpose();
            ScreenVertex {
                origin: screen_from_mesh.transform_point3(position).truncate(),
                gradients: [rows.x_axis.into(), rows.y_axis.into()],
            }
        };
        self.parts.vertices.iter().zip(&self.mesh_from_rest).map(place).collect()
    }

    /// Where the vertices are on the screen, and the silhouettes that correspond to the view's.
    fn draw(&self, view: &ReferenceView, screen: &[ScreenVertex]) -> (Vec<Vec2>, Vec<Silhouette>) {
        let moved = |(vertex, &point): (&ScreenVertex, &u32)| {
            vertex.origin + Vec2::from(vertex.gradients.map(|gradient| gradient.dot(self.offsets[point as usize])))
        };
        let positions: Vec<Vec2> = screen.iter().zip(&self.points).map(moved).collect();
        let silhouettes = self.parts.silhouettes(&positions)[2 - view.silhouettes.len()..].into();
        (positions, silhouettes)
    }

    fn compare(&self, views: &[ReferenceView], screens: &[Vec<ScreenVertex>]) -> Comparison {
        let drawn: Vec<_> = views.par_iter().zip(screens).map(|(view, screen)| self.draw(view, screen).1).collect();
        let mut sums = Comparison::default();
        for (own, full) in drawn.iter().flatten().zip(views.iter().flat_map(|view| &view.silhouettes)) {
            let (wanted, covered) = (full.area() as f32, own.area() as f32);
            sums.wanted += wanted;
            sums.shortfall += wanted - covered;
            sums.coverage_error += (wanted - covered).abs();
            sums.misplaced += own.difference(full) as f32;
        }
        sums
    }

    /// Sorted, so that those of one edge follow each other.
    fn half_edges(&self) -> Vec<HalfEdge> {
        let mut edges = Vec::with_capacity(self.parts.triangles.len() * 3);
        for (&[a, b, c], kind) in self.parts.triangles.iter().zip(&self.parts.kinds) {
            for vertices in [[a, b, c], [b, c, a], [c, a, b]] {
                let [from, to] = [0, 1].map(|end| self.points[vertices[end] as usize]);
                edges.push(HalfEdge { points: [from.min(to), from.max(to)], see_through: kind.see_through, vertices });
            }
        }
        edges.sort_unstable();
        edges
    }

    /// What one view asks of the edges on the mesh's silhouettes, and how many pixels too few those cover.
    fn constraints(
        &self,
        FittingView { view, fields }: &FittingView,
        screen: &[ScreenVertex],
        edges: &[HalfEdge],
        margin: f32,
    ) -> (Vec<Constraint>, f32) {
        let (positions, silhouettes) = self.draw(view, screen);
        let scale = view.viewpoint.scale;
        let max_distance = MAX_PULL * self.error;
        let mut constraints = Vec::new();
        for halves in edges.chunk_by(|a, b| (a.points, a.see_through) == (b.points, b.see_through)) {
            let ends = [0, 1].map(|end| halves[0].vertices[end] as usize);
            let (from, along) = (positions[ends[0]], positions[ends[1]] - positions[ends[0]]);
            let is_left = |half: &HalfEdge| along.perp_dot(positions[half.vertices[2] as usize] - from) > 0.0;
            let left = is_left(&halves[0]);
            if halves[1..].iter().any(|half| is_left(half) != left) {
                continue;
            }
            let length = along.length();
            let normal = along.perp() / if left { -length } else { length };
            let samples = ((length / SAMPLE_SPACING) as usize).min(SIDE) + 1;
            let first = if halves[0].see_through { fields.len() - 1 } else { 0 };
            for (own, field) in silhouettes.iter().zip(fields).skip(first) {
                // For each end, its weight and the weighted distance.
                let mut sums = [Vec2::ZERO; 2];
                for share in (0..samples).map(|sample| (sample as f32 + 0.5) / samples as f32) {
                    let point = from + along * share;
                    if !own.covers(point + normal) {
                        let distance = (field.at(point) / scale + margin).clamp(-max_distance, max_distance);
                        sums[0] += Vec2::new(1.0, distance) * (1.0 - share);
                        sums[1] += Vec2::new(1.0, distance) * share;
                    }
                }
                for (vertex, sum) in ends.into_iter().zip(sums).filter(|(_, sum)| sum.x > 0.0) {
                    let [x, y] = screen[vertex].gradients;
                    constraints.push(Constraint {
                        point: self.points[vertex],
                        gradient: ((x * normal.x + y * normal.y) / scale).into(),
                        distance: sum.y / sum.x,
                        weight: sum.x * length / samples as f32,
                    });
                }
            }
        }
        let area = |silhouettes: &[Silhouette]| silhouettes.iter().map(Silhouette::area).sum::<u32>() as f32;
        (constraints, area(&view.silhouettes) - area(&silhouettes))
    }
}

fn perimeter(view: &ReferenceView) -> f32 {
    view.silhouettes.iter().map(Silhouette::perimeter).sum()
}
