//! Makes a mesh of each primitive of each geometry or controller that a node instances.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::document::Document;
use super::geometry::{self, CORNER_BYTES};
use super::materials::Materials;
use super::morphs::{self, MorphWeights};
use super::nodes::Hierarchy;
use super::skins::{self, Skin};
use super::xml::Element;
use crate::import::ReadError;
use crate::model::raw::{Binding, RawMesh, RawModel};
use crate::model::{Code, Influence, MorphTarget, limits};

/// What an instance's chain of controllers leads to.
struct Shape<'a> {
    geometry: Element<'a>,
    skin: Option<Element<'a>>,
    morph: Option<Element<'a>>,
}

pub(super) fn read<'a>(
    document: &Document<'a>,
    hierarchy: &Hierarchy<'a>,
    raw: &mut RawModel,
) -> Result<MorphWeights, ReadError> {
    let unused_morphs = unused_morphs(document);
    let (mut geometries, mut morphs, mut morph_weights) = (HashMap::new(), HashMap::new(), MorphWeights::new());
    let mut materials = Materials::default();
    let mut vertex_count = 0;
    for (node, instance) in instances(hierarchy) {
        let Some(shape) = shape(document, instance) else { continue };
        let geometry = cached(&mut geometries, shape.geometry, || geometry::read(document, shape.geometry))?;
        let morph = shape.morph.or_else(|| unused_morphs.get(&shape.geometry.index()).copied());
        let morph = morph.map(|morph| {
            cached(&mut morphs, morph, || morphs::read(document, morph, geometry, &mut raw.morphs, &mut morph_weights))
        });
        let morph = morph.transpose()?;
        let skin = shape.skin.map(|skin| skins::read(document, hierarchy, skin, instance, node));
        let skin = skin.transpose()?.unwrap_or_else(Skin::default);
        let name = shape.geometry.label(&["id"]);
        for (place, primitive) in geometry.primitives.iter().enumerate() {
            let targets = morph.and_then(|morph| morph.targets.get(place)).map_or(&[][..], Vec::as_slice);
            let weights_of = |&point: &usize| skin.influences.of(point);
            let weight_count = primitive.point_indices.iter().map(|point| weights_of(point).len()).sum();
            document.reserve(primitive.corners.len(), CORNER_BYTES)?;
            document.reserve(weight_count, size_of::<Influence>())?;
            document.reserve(1, size_of::<RawMesh>() + name.len() + skin.bindings.len() * size_of::<Binding>())?;
            document
                .reserve(targets.iter().map(|target| size_of::<MorphTarget>() + 28 * target.vertices.len()).sum(), 1)?;
            let mut mesh = RawMesh {
                name: name.into(),
                node,
                vertices: primitive.corners.clone(),
                triangles: primitive.triangles.clone(),
                material: materials.bound_to(document, instance, primitive, raw)?,
                bindings: skin.bindings.clone(),
                targets: targets.to_vec(),
                flat_shaded: false,
            };
            let lists = primitive.point_indices.iter().map(|point| weights_of(point).iter().copied());
            mesh.vertices.influences = lists.collect();
            mesh.weld();
            vertex_count += mesh.vertices.len();
            limits::check("vertices", vertex_count, limits::VERTICES)?;
            raw.meshes.push(mesh);
        }
    }
    Ok(morph_weights)
}

/// Each instance of a geometry or a controller with its node, breadth first.
fn instances<'a>(hierarchy: &Hierarchy<'a>) -> Vec<(usize, Element<'a>)> {
    let is_instance = |child: &Element| ["instance_geometry", "instance_controller"].contains(&child.tag());
    let of_node =
        |node: usize| hierarchy.elements[node].all_children().filter(is_instance).map(move |child| (node, child));
    hierarchy.breadth_first().into_iter().flat_map(of_node).collect()
}

fn cached<'m, T>(
    cache: &'m mut HashMap<usize, T>,
    element: Element,
    read: impl FnOnce() -> Result<T, ReadError>,
) -> Result<&'m T, ReadError> {
    Ok(match cache.entry(element.index()) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(read()?),
    })
}

/// None, with a finding, if the chain is broken.
fn shape<'a>(document: &Document<'a>, instance: Element<'a>) -> Option<Shape<'a>> {
    let is_controller = instance.tag() == "instance_controller";
    let tags = if is_controller { ["controller", "geometry"] } else { ["geometry", "controller"] };
    let mut element = document.follow(instance, "url", &tags)?;
    let (mut skin, mut morph) = (None, None);
    while element.tag() == "controller" {
        let (slot, deformer) = match element.child("skin") {
            Some(deformer) => (&mut skin, Some(deformer)),
            None => (&mut morph, element.child("morph")),
        };
        let Some(deformer) = deformer.filter(|_| slot.is_none()) else {
            let kind = "a mesh is left out, since its controllers are not one skin and one morph at most";
            document.warn(Code::UnsupportedFeature, kind, element.label(&["id"]));
            return None;
        };
        *slot = Some(deformer);
        element = document.follow(deformer, "source", &["geometry", "controller"])?;
    }
    Some(Shape { geometry: element, skin, morph })
}

/// The morphs that nothing instances or skins, by their base geometry. Blender writes shape keys that way.
fn unused_morphs<'a>(document: &Document<'a>) -> HashMap<usize, Element<'a>> {
    let users = document.root.subtree().filter(|element| ["instance_controller", "skin"].contains(&element.tag()));
    let used = users.filter_map(|user| document.get(user.label(&["url", "source"]), &["controller"]));
    let used: HashSet<usize> = used.map(Element::index).collect();
    let unused =
        document.library("library_controllers", "controller").filter(|element| !used.contains(&element.index()));
    let morphs = unused.filter_map(|controller| controller.child("morph"));
    morphs.filter_map(|morph| Some((document.get(morph.attribute("source")?, &["geometry"])?.index(), morph))).collect()
}
