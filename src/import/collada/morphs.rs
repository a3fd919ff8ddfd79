//! Reads a `<morph>`, and turns its target geometries into deltas.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use super::arrays::{self, Table, required_input};
use super::document::Document;
use super::geometry::{self, Geometry, Primitive};
use super::xml::Element;
use crate::import::ReadError;
use crate::model::raw::RawMorph;
use crate::model::{Code, MorphTarget};

/// The model's morphs whose weights an element holds. Channels name a morph's controller, source or array.
pub(super) type MorphWeights = HashMap<usize, Range<usize>>;

pub(super) struct Morph {
    /// For each primitive of the base geometry.
    pub targets: Vec<Vec<MorphTarget>>,
}

pub(super) fn read<'a>(
    document: &Document<'a>,
    morph: Element<'a>,
    base: &Geometry,
    morphs: &mut Vec<RawMorph>,
    weights_by_element: &mut MorphWeights,
) -> Result<Morph, ReadError> {
    let inputs = morph.child("targets").ok_or_else(|| morph.error("has no <targets>"))?;
    let ids = arrays::names(document, required_input(inputs, "MORPH_TARGET")?)?;
    let weights = Table::read(document, required_input(inputs, "MORPH_WEIGHT")?)?;
    for element in [weights.source, weights.array].into_iter().chain(morph.parent()) {
        weights_by_element.insert(element.index(), morphs.len()..morphs.len() + ids.len());
    }
    let is_relative = morph.attribute("method") == Some("RELATIVE");
    let mut targets = vec![Vec::new(); base.primitives.len()];
    for (place, id) in ids.into_iter().enumerate() {
        let element = document.get(id, &["geometry"]);
        let name = element.map_or(id, |element| element.label(&["name", "id"]));
        let index = morphs.len();
        document.reserve(1, name.len())?;
        morphs
            .push(RawMorph { name: name.into(), default_weight: weights.values().get(place).copied().unwrap_or(0.0) });
        let shape = element.map(|element| geometry::read(document, element)).transpose()?;
        let Some(shape) = shape.filter(|shape| shape.points.len() == base.points.len()) else {
            document.warn(Code::InconsistentData, "a morph target is missing or does not fit its mesh", id);
            continue;
        };
        for (place, primitive) in base.primitives.iter().enumerate() {
            document.reserve(primitive.corners.len(), 2 * size_of::<Vec3>())?;
            targets[place].push(target(index, primitive, &shape, shape.primitives.get(place), is_relative));
        }
    }
    Ok(Morph { targets })
}

/// Normals change only if the shape has the same faces as the base, in `counterpart`.
fn target(
    morph: usize,
    base: &Primitive,
    shape: &Geometry,
    counterpart: Option<&Primitive>,
    is_relative: bool,
) -> MorphTarget {
    let delta = |to: Vec3, from: Vec3| if is_relative { to } else { to - from };
    let moved = |(&point, &from): (&usize, &Vec3)| shape.points.get(point).map_or(Vec3::ZERO, |&to| delta(to, from));
    let positions: Vec<Vec3> = base.point_indices.iter().zip(&base.corners.positions).map(moved).collect();
    let counterpart = counterpart.filter(|counterpart| counterpart.point_indices == base.point_indices);
    let pairs =
        counterpart.iter().flat_map(|counterpart| counterpart.corners.normals.iter().zip(&base.corners.normals));
    let normals: Vec<Vec3> = pairs.map(|(&to, &from)| delta(to, from)).collect();
    MorphTarget::from_dense(morph, &positions, &normals)
}
