//! Welds a cage's mesh into one closed surface, and tests points against it.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::PI;

use glam::DVec3;

use super::error::CageError;
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::DeformedVertex;

pub(super) struct Surface {
    pub points: Vec<DVec3>,
    /// For each point, a vertex of the model that lies there.
    pub source_vertices: Vec<usize>,
    pub triangles: Vec<[usize; 3]>,
    /// The diagonal of its bounds.
    pub size: f64,
}

impl Surface {
    /// Joins the vertices that files split along sharp edges and seams, and checks for holes.
    pub fn weld(model: &Model, vertices: &[DeformedVertex]) -> Result<Self, CageError> {
        let size = f64::from(vertices.iter().map(|vertex| vertex.position).collect::<Bounds>().diagonal());
        let mut surface = Self { points: Vec::new(), source_vertices: Vec::new(), triangles: Vec::new(), size };
        let mut point_in_cell = HashMap::new();
        let mut base = 0;
        for mesh in model.meshes() {
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|corner| {
                    let vertex = base + corner as usize;
                    let point = vertices[vertex].position.as_dvec3();
                    let cell = (point / size * 1e6).round().as_i64vec3();
                    *point_in_cell.entry(cell).or_insert_with(|| {
                        surface.points.push(point);
                        surface.source_vertices.push(vertex);
                        surface.points.len() - 1
                    })
                });
                if a != b && b != c && c != a {
                    surface.triangles.push([a, b, c]);
                }
            }
            base += mesh.vertices.len();
        }
        surface.check_closed()?;
        Ok(surface)
    }

    /// On a closed surface, each edge has as many half-edges in one direction as in the other.
    fn check_closed(&self) -> Result<(), CageError> {
        let mut half_edges: BTreeMap<[usize; 2], [usize; 2]> = BTreeMap::new();
        for &[a, b, c] in &self.triangles {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                half_edges.entry([from.min(to), from.max(to)]).or_default()[usize::from(from < to)] += 1;
            }
        }
        let middle = |&[a, b]: &[usize; 2]| ((self.points[a] + self.points[b]) / 2.0).as_vec3();
        let mut open = half_edges.iter().filter(|(_, [back, forth])| (back + forth) % 2 == 1);
        if let Some((edge, _)) = open.next() {
            return Err(CageError::Open { edges: 1 + open.count(), near: middle(edge) });
        }
        if let Some((edge, _)) = half_edges.iter().find(|(_, [back, forth])| back != forth) {
            return Err(CageError::MixedWinding { near: middle(edge) });
        }
        if half_edges.is_empty() { Err(CageError::Empty) } else { Ok(()) }
    }

    /// Whether `point` is inside or on the surface: by the winding number, which is zero outside.
    pub fn contains(&self, point: DVec3) -> bool {
        let mut half_solid_angle = 0.0;
        for triangle in &self.triangles {
            let offsets = triangle.map(|corner| self.points[corner] - point);
            let [a, b, c] = offsets.map(DVec3::normalize_or_zero);
            // The triangle's solid angle, by the formula of Van Oosterom and Strackee.
            let (volume, denominator) = (a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a));
            let at_corner = offsets.iter().any(|offset| offset.length() < self.size * 1e-6);
            if at_corner || (volume.abs() < 1e-5 && denominator < 1e-5) {
                return true;
            }
            half_solid_angle += volume.atan2(denominator);
        }
        half_solid_angle.abs() > PI
    }
}
