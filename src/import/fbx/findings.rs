//! Reports what `ufbx` repaired while loading, and the parts of the scene that are not read.

use std::collections::{BTreeSet, HashSet};

use ufbx::{SubdivisionDisplayMode, WarningType};

use super::convert::index;
use super::nodes;
use super::visibility::NodeVisibility;
use crate::model::raw::{Channel, RawClip};
use crate::model::{Code, Finding, Place};

pub(super) fn read(scene: &ufbx::Scene, visibility: &NodeVisibility, clips: &[RawClip]) -> Vec<Finding> {
    let repairs = scene.metadata.warnings.iter().filter_map(|warning| repair(scene, warning));
    let boneless = scene.skin_clusters.iter().filter(|cluster| cluster.bone_node.is_none() && cluster.num_weights > 0);
    let boneless = boneless.map(|cluster| {
        Finding::new(
            Code::MissingJoint,
            Place::default().at_joint(&cluster.element.name),
            "a skin has weights for this joint, and no node",
        )
    });

    let shown = scene.nodes.iter().filter(|node| !visibility.of(index(&node.element)).is_always(false));
    let mut losses: BTreeSet<&str> = shown.flat_map(|node| geometry_losses(node)).collect();
    losses.extend(scene.materials.iter().flat_map(|material| material_losses(material)));
    losses.extend(has_unbaked_constraints(scene, clips).then_some("its constraints are not evaluated"));
    losses.extend(animates_materials(scene).then_some("the animation of its materials and textures is not played"));
    let losses = losses.into_iter().map(|loss| Finding::new(Code::UnsupportedFeature, Place::default(), loss));
    repairs.chain(boneless).chain(losses).collect()
}

fn repair(scene: &ufbx::Scene, warning: &ufbx::Warning) -> Option<Finding> {
    let (code, message) = match warning.type_ {
        WarningType::IndexClamped => (Code::InconsistentData, "an index is out of range"),
        WarningType::TruncatedArray => (Code::SkippedData, "an array of vertex data is too short, and was padded"),
        WarningType::MissingGeometryData => (Code::SkippedData, "a layer of vertex data is empty, and is left out"),
        WarningType::MissingPolygonMapping => (Code::SkippedData, "a layer of vertex data does not say how it maps"),
        WarningType::DuplicateObjectId => (Code::SkippedData, "two objects have one ID, so one loses its connections"),
        WarningType::BadBase64Content => (Code::SkippedData, "an embedded file is not valid base64"),
        WarningType::UnsupportedVersion => (Code::UnsupportedFeature, "its version of FBX is not a known one"),
        _ => return None,
    };
    let node = scene.elements.get(warning.element_id as usize).and_then(|mesh| mesh.instances.first());
    let mesh = node.map_or(Place::default(), |node| Place::mesh(&nodes::authored(node).element.name));
    Some(Finding::new(code, mesh, message))
}

fn geometry_losses(node: &ufbx::Node) -> impl Iterator<Item = &'static str> {
    use ufbx::ElementType::{NurbsSurface, NurbsTrimSurface};
    let mesh_has = |test: fn(&ufbx::Mesh) -> bool| node.mesh.as_deref().is_some_and(test);
    let is_subdivided = |mesh: &ufbx::Mesh| {
        matches!(mesh.subdivision_display_mode, SubdivisionDisplayMode::Smooth | SubdivisionDisplayMode::HullAndSmooth)
            && mesh.subdivision_preview_levels + mesh.subdivision_render_levels > 0
    };
    present([
        (matches!(node.attrib_type, NurbsSurface | NurbsTrimSurface), "its NURBS surfaces are not read"),
        (mesh_has(|mesh| !mesh.cache_deformers.is_empty()), "its geometry caches are not played"),
        (mesh_has(|mesh| mesh.skin_deformers.len() > 1), "only the first skin of each mesh is used"),
        (mesh_has(|mesh| mesh.num_point_faces + mesh.num_line_faces > 0), "its points and lines are not drawn"),
        (mesh_has(is_subdivided), "its subdivision surfaces are shown as their control meshes"),
    ])
}

fn material_losses(material: &ufbx::Material) -> impl Iterator<Item = &'static str> {
    let (pbr, fbx) = (&material.pbr, &material.fbx);
    let any_map = |maps: &[&ufbx::MaterialMap]| maps.iter().any(|map| map.texture.is_some() && map.texture_enabled);
    let any_texture = |test: fn(&ufbx::Texture) -> bool| material.textures.iter().any(|slot| test(&slot.texture));
    present([
        (
            any_map(&[&fbx.bump, &fbx.displacement, &pbr.displacement_map]),
            "its bump and displacement maps are not used",
        ),
        (any_map(&[&pbr.specular_color]), "its specular maps are not used"),
        (any_texture(|texture| texture.layers.len() > 1), "only the first layer of a layered texture is used"),
        (any_texture(|texture| texture.file_textures.is_empty()), "its procedural textures are not evaluated"),
    ])
}

fn present<const N: usize>(losses: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    losses.into_iter().filter_map(|(is_present, loss)| is_present.then_some(loss))
}

/// Exporters often bake what a constraint does into keys, and keep the constraint too.
fn has_unbaked_constraints(scene: &ufbx::Scene, clips: &[RawClip]) -> bool {
    let channels =
        clips.iter().flat_map(|clip| &clip.channels).filter(|channel| !matches!(channel, Channel::Weight(..)));
    let keyed: HashSet<usize> = channels.map(Channel::target).collect();
    let mut constrained =
        scene.constraints.iter().filter(|constraint| constraint.active).flat_map(|constraint| &constraint.node);
    constrained.any(|node| !keyed.contains(&index(&node.element)))
}

fn animates_materials(scene: &ufbx::Scene) -> bool {
    use ufbx::ElementType::{Material, Texture};
    let props = scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter());
    let of_materials = props.filter(|prop| matches!(prop.element.type_, Material | Texture));
    of_materials
        .flat_map(|prop| prop.anim_value.curves.iter().flatten())
        .any(|curve| curve.min_value != curve.max_value)
}
