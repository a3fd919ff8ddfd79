//! Checks the tangents that a file gives a mesh, and has those that it lacks generated.

use glam::{Vec3, Vec4};

use super::geometry;
use crate::model::memory::MemoryBudget;
use crate::model::raw::{RawMesh, RawTangents};
use crate::model::shading::{morph_deltas, tangents};
use crate::model::{Code, Finding, FindingGroups, ModelError, MorphTarget, Place, Texture};

#[derive(Default)]
pub(super) struct Tangents {
    /// For each vertex.
    pub vertices: Vec<Vec4>,
    /// Empty, or for each target and each of its vertices.
    pub deltas: Vec<Vec<Vec3>>,
    /// The old vertex behind each new one, or nothing if none was split.
    pub sources: Vec<u32>,
}

/// The tangents for `map`. The mesh must be repaired, with normals and sorted targets, and stays so.
pub(super) fn assemble(
    mesh: &mut RawMesh,
    mut authored: RawTangents,
    map: &Texture,
    budget: &MemoryBudget,
    findings: &mut Vec<Finding>,
) -> Result<Tangents, ModelError> {
    let mut faults = FindingGroups::default();
    budget.reserve(mesh.vertices.len(), size_of::<Vec4>())?;
    let checked = check(mesh, &authored.vertices, &mut faults);
    let (vertices, sources) = if checked.iter().any(Option::is_some) {
        (tangents::fill_missing(mesh, map, checked), Vec::new())
    } else {
        authored.deltas.clear();
        tangents::generate(mesh, map, budget)?
    };
    if !sources.is_empty() {
        geometry::sort_targets(mesh);
    }
    let deltas = deltas(mesh, &vertices, authored, &mut faults);
    budget.reserve(deltas.iter().map(Vec::len).sum(), size_of::<Vec3>())?;
    faults.report(findings);
    Ok(Tangents { vertices, deltas, sources })
}

/// Each of the file's tangents, if it can be used.
fn check(mesh: &RawMesh, authored: &[Vec4], faults: &mut FindingGroups) -> Vec<Option<Vec4>> {
    let (place, count) = (Place::mesh(&mesh.name), mesh.vertices.len());
    if ![0, count].contains(&authored.len()) {
        let message = format!("it has {count} vertices and {} tangents", authored.len());
        faults.add(Code::InconsistentData, || (place, message));
        return Vec::new();
    }
    let check = |(vertex, (&tangent, &normal)): (usize, (&Vec4, &Vec3))| {
        let usable = tangents::normalized(tangent, normal);
        if usable.is_none() {
            let (code, fault) = match tangent.is_finite() {
                true => (Code::SkippedData, "has no direction along the surface, or no sign"),
                false => (Code::NotFinite, "is not finite"),
            };
            faults.add(code, || (place.at_vertex(vertex), format!("its tangent {fault}, and is generated")));
        }
        usable
    };
    authored.iter().zip(&mesh.vertices.normals).enumerate().map(check).collect()
}

/// The file's deltas for each target that has some, and generated ones for the others.
fn deltas(
    mesh: &mut RawMesh,
    tangents: &[Vec4],
    mut authored: RawTangents,
    faults: &mut FindingGroups,
) -> Vec<Vec<Vec3>> {
    if mesh.targets.is_empty() {
        return Vec::new();
    }
    let mut given = Vec::new();
    for target in &mut mesh.targets {
        let mut entries = authored.deltas.remove(&target.morph);
        let is_faulty = |&(vertex, delta): &(u32, Vec3)| vertex as usize >= tangents.len() || !delta.is_finite();
        if entries.take_if(|entries| entries.iter().any(is_faulty)).is_some() {
            let message = "the tangents of a morph target do not fit the mesh or are not finite, and are generated";
            faults.add(Code::InconsistentData, || (Place::mesh(&mesh.name), message.into()));
        }
        given.push(entries.map(|entries| align(target, &entries)));
    }
    let lacking = mesh.targets.iter().zip(&given).filter(|(_, given)| given.is_none()).map(|(target, _)| target);
    let mut generated = morph_deltas::of_tangents(mesh, tangents, lacking).into_iter();
    let all: Vec<_> = given.into_iter().filter_map(|given| given.or_else(|| generated.next())).collect();
    if all.iter().flatten().all(|&delta| delta == Vec3::ZERO) { Vec::new() } else { all }
}

/// One delta for each of the target's vertices. The target gains those at which only the tangent changes.
fn align(target: &mut MorphTarget, entries: &[(u32, Vec3)]) -> Vec<Vec3> {
    let mut vertices: Vec<u32> = target.vertices.iter().copied().chain(entries.iter().map(|entry| entry.0)).collect();
    vertices.sort_unstable();
    vertices.dedup();
    let spread = |entries: &mut dyn Iterator<Item = (u32, Vec3)>| {
        let mut deltas = vec![Vec3::ZERO; vertices.len()];
        entries.for_each(|(vertex, delta)| deltas[vertices.partition_point(|&other| other < vertex)] = delta);
        deltas
    };
    let [positions, normals] = [&target.positions, &target.normals]
        .map(|deltas| spread(&mut target.vertices.iter().copied().zip(deltas.iter().copied())));
    let tangents = spread(&mut entries.iter().copied());
    *target = MorphTarget { morph: target.morph, vertices, positions, normals };
    tangents
}
