//! The points and faces of a mesh or a primitive shape.

use glam::Vec3;

use super::prim::Prim;
use super::primvars::{Corner, Primvar};
use super::shapes;
use super::values::{Numbers, Samples};
use crate::import::polygon;
use crate::model::Code;

pub(super) struct Surface {
    /// At the start.
    pub points: Vec<Vec3>,
    /// The points over time, if they move.
    pub moving_points: Option<Samples>,
    pub triangles: Vec<[Corner; 3]>,
    /// How many faces, points and corners it has.
    pub counts: Corner,
    pub normals: Option<Primvar>,
    /// Whether its faces are flat if it has no normals.
    pub is_faceted: bool,
}

impl Surface {
    /// None if it has no triangles.
    pub fn read(prim: &Prim) -> Option<Self> {
        let surface = if prim.type_name() == "Mesh" { Self::mesh(prim)? } else { Self::shape(prim) };
        Some(surface).filter(|surface| !surface.triangles.is_empty())
    }

    fn mesh(prim: &Prim) -> Option<Self> {
        let indices = |name| {
            prim.samples(name).map(|samples| (samples.at(prim.stage.timeline.start).indices(), samples.is_animated()))
        };
        let (sizes, sizes_change) = indices("faceVertexCounts")?;
        let (corners, corners_change) = indices("faceVertexIndices")?;
        let Some(samples) = prim.samples("points") else {
            if !sizes.is_empty() {
                prim.warn(Code::InconsistentData, "a mesh has faces and no points");
            }
            return None;
        };
        let points = samples.at(prim.stage.timeline.start).vectors();
        let mut holes = prim.numbers("holeIndices").unwrap_or_default().indices();
        holes.sort_unstable();
        let mut surface = Self::new(prim, points, &sizes, &corners, &holes);

        if sizes_change || corners_change {
            prim.warn(Code::UnsupportedFeature, "a mesh whose faces change over time stays as it starts");
        } else if samples.is_animated() {
            surface.moving_points = Some(samples);
        }
        let scheme = prim.text("subdivisionScheme").unwrap_or_default();
        let is_polygonal = scheme == "none" || scheme == "bilinear";
        if !is_polygonal && !surface.triangles.is_empty() {
            prim.warn(Code::UnsupportedFeature, "subdivision surfaces are shown as their control meshes");
        }
        if surface.moving_points.is_none() {
            surface.normals = Primvar::normals(prim, surface.counts);
        }
        // The normals of moving points are made anew, so that they follow.
        let had_normals = surface.moving_points.is_some() && (prim.has("normals") || prim.has("primvars:normals"));
        surface.is_faceted = is_polygonal && !had_normals;
        Some(surface)
    }

    fn shape(prim: &Prim) -> Self {
        let shapes::Polygons { points, normals, faces } = shapes::read(prim);
        let normals = (!normals.is_empty()).then(|| Primvar::per_point(Numbers::from_vectors(&normals)));
        let sizes: Vec<usize> = faces.iter().map(Vec::len).collect();
        Self { normals, ..Self::new(prim, points, &sizes, &faces.concat(), &[]) }
    }

    /// `corners` has the point of each corner, face by face. `holes` are the faces to leave out, sorted.
    fn new(prim: &Prim, points: Vec<Vec3>, sizes: &[usize], corners: &[usize], holes: &[usize]) -> Self {
        let is_left_handed =
            prim.type_name() == "Mesh" && prim.text("orientation").is_some_and(|hand| hand == "leftHanded");
        let mut triangles = Vec::new();
        let mut positions = Vec::new();
        let mut start = 0;
        for (face, &size) in sizes.iter().enumerate() {
            let Some(own) = corners[start..].get(..size) else {
                prim.warn(Code::InconsistentData, "a mesh has fewer corners than its faces need");
                break;
            };
            positions.clear();
            positions.extend(own.iter().filter_map(|&point| points.get(point).copied()));
            if positions.len() < size {
                prim.warn(Code::InconsistentData, "a face names a point that does not exist");
            } else if holes.binary_search(&face).is_err() {
                polygon::triangulate(&[(size, false)], &positions, |[a, b, c]| {
                    let order = if is_left_handed { [a, c, b] } else { [a, b, c] };
                    triangles.push(order.map(|index| Corner { face, point: own[index], corner: start + index }));
                });
            }
            start += size;
        }
        let counts = Corner { face: sizes.len(), point: points.len(), corner: start };
        Self { points, moving_points: None, triangles, counts, normals: None, is_faceted: true }
    }
}
