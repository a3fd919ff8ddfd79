//! Makes a mesh for each material of each piece of geometry, with its skin and its morph targets.

use glam::{Vec2, Vec3, Vec4};

use super::blend_shapes::{self, BlendShapes};
use super::hierarchy::{Hierarchy, Placed};
use super::material_binding::bound_material;
use super::materials::{Materials, MeshTraits};
use super::prim::Prim;
use super::primvars::{Corner, Primvar, PrimvarNames};
use super::skeletons::Skeletons;
use super::skins;
use super::stage::Stage;
use super::surfaces::Surface;
use crate::import::ReadError;
use crate::import::welder::{CornerAttributes, Welder};
use crate::model::raw::{RawAsset, RawMesh};
use crate::model::{Code, ModelError, Vertices, limits};

/// What exporters call a mesh's main texture coordinates.
const UV_NAMES: [&str; 7] = ["st", "st0", "st_0", "uv", "UVMap", "map1", "Texture_uv"];

pub(super) fn read(
    stage: &Stage,
    hierarchy: &mut Hierarchy,
    skeletons: &Skeletons,
    blend_shapes: &mut BlendShapes,
    asset: &mut RawAsset,
) -> Result<(), ReadError> {
    let mut materials = Materials::default();
    let mut vertex_count = 0;
    for placed @ Placed { prim, context } in &hierarchy.geometry {
        stage.check()?;
        let Some(mut surface) = Surface::read(prim) else { continue };
        let skeleton = skeletons.bound_to(placed);
        let morphs = &mut asset.model.morphs;
        let mut targets = blend_shapes.targets(prim, skeleton, morphs);
        if targets.iter().flat_map(|target| &target.vertices).any(|&point| point as usize >= surface.points.len()) {
            prim.warn(Code::InconsistentData, "a blend shape moves a point that does not exist");
        }
        if let Some(samples) = surface.moving_points.take() {
            targets.extend(blend_shapes::moving_points(
                prim,
                &samples,
                &surface.points,
                morphs,
                &mut hierarchy.channels,
            )?);
        }
        let mut points = RawMesh {
            name: mesh_name(prim),
            node: context.node,
            vertices: Vertices { positions: std::mem::take(&mut surface.points), ..Vertices::default() },
            targets,
            flat_shaded: surface.is_faceted,
            ..RawMesh::default()
        };
        if let Some(skeleton) = skeleton {
            skins::bind(prim, &skeletons.all[skeleton], &mut points)?;
        }

        let traits = mesh_traits(prim);
        for (material, triangles) in parts(prim, &surface) {
            let (material, names) = materials.add(material.as_ref(), traits, asset)?;
            let part = Attributes::read(prim, &surface, &names).part(stage, &points, &triangles)?;
            vertex_count += part.vertices.len();
            limits::check("vertices", vertex_count, limits::VERTICES)?;
            stage.reserve(1, part.bytes())?;
            asset.model.meshes.push(RawMesh { material: Some(material), ..part });
        }
    }
    Ok(())
}

/// Blender writes an object as a transform, over a mesh that has the name of the object's data.
fn mesh_name(prim: &Prim) -> String {
    let object =
        prim.parent().filter(|parent| parent.has("userProperties:blender:object_name") && !prim.has("xformOpOrder"));
    object.as_ref().unwrap_or(prim).name().into()
}

fn mesh_traits(prim: &Prim) -> MeshTraits {
    let opacity = prim.inherited(|prim| prim.numbers("primvars:displayOpacity"));
    MeshTraits {
        is_double_sided: prim.number("doubleSided").map_or(prim.type_name() == "Plane", |flag| flag != 0.0),
        has_display_color: prim.inherited(|prim| prim.samples("primvars:displayColor")).is_some(),
        has_display_opacity: opacity.is_some_and(|opacity| opacity.flat.iter().any(|&value| value < 1.0)),
    }
}

/// The triangles of each subset that has a material, and the rest.
fn parts<'a>(prim: &Prim<'a>, surface: &Surface) -> Vec<(Option<Prim<'a>>, Vec<[Corner; 3]>)> {
    let mut parts = vec![(bound_material(prim), Vec::new())];
    let mut part_of_face = vec![0; surface.counts.face];
    for subset in prim.children().iter().filter(|child| child.type_name() == "GeomSubset") {
        let binds = subset.properties().any(|name| name.starts_with("material:binding"))
            || subset.text("familyName").is_some_and(|family| family == "materialBind");
        if !binds || subset.text("elementType").is_some_and(|element| element != "face") {
            continue;
        }
        for face in subset.numbers("indices").unwrap_or_default().indices() {
            match part_of_face.get_mut(face) {
                Some(part) => *part = parts.len(),
                None => subset.warn(Code::InconsistentData, "a subset names a face that does not exist"),
            }
        }
        parts.push((bound_material(subset), Vec::new()));
    }
    surface.triangles.iter().for_each(|&triangle| parts[part_of_face[triangle[0].face]].1.push(triangle));
    parts.retain(|part| !part.1.is_empty());
    parts
}

/// What a part has at each corner.
struct Attributes<'a> {
    normals: Option<&'a Primvar>,
    uvs: [Option<Primvar>; 2],
    color: Option<Primvar>,
    opacity: Option<Primvar>,
}

impl<'a> Attributes<'a> {
    fn read(prim: &Prim, surface: &'a Surface, names: &PrimvarNames) -> Self {
        let find = |name: &str| Primvar::find(prim, name, surface.counts);
        let main_uvs = || {
            let own = prim.properties().filter_map(|name| name.strip_prefix("primvars:"));
            let is_uv = |name: &&str| {
                let type_name = prim.metadata(&format!("primvars:{name}"), "typeName");
                type_name.is_some_and(|own| own.as_str().is_some_and(|own| own.starts_with("texCoord")))
            };
            UV_NAMES.into_iter().chain(own.filter(is_uv)).find_map(find)
        };
        let uvs = |set: usize| match names.uvs.get(set) {
            Some(name) => find(name).or_else(|| {
                let main = main_uvs();
                if main.is_none() {
                    prim.warn(Code::SkippedData, "a mesh with a textured material has no texture coordinates");
                }
                main
            }),
            None => (set == 0).then(main_uvs).flatten(),
        };
        let [color, opacity] = [&names.color, &names.opacity].map(|reader| {
            let reader = reader.as_ref()?;
            find(&reader.name).or_else(|| reader.fallback.map(Primvar::constant))
        });
        Self { normals: surface.normals.as_ref(), uvs: [uvs(0), uvs(1)], color, opacity }
    }

    fn normal(&self, corner: Corner) -> Option<Vec3> {
        Some(self.normals?.at(corner, [0.0; 3]).into())
    }

    fn uv(&self, set: usize, corner: Corner) -> Option<Vec2> {
        let [u, v] = self.uvs[set].as_ref()?.at(corner, [0.0; 2]);
        Some(Vec2::new(u, 1.0 - v))
    }

    fn color(&self, corner: Corner) -> Option<Vec4> {
        let color = self.color.as_ref().map(|color| Vec3::from(color.at(corner, [1.0; 3])));
        let opacity = self.opacity.as_ref().map(|opacity| opacity.at(corner, [1.0])[0]);
        (color.is_some() || opacity.is_some()).then(|| color.unwrap_or(Vec3::ONE).extend(opacity.unwrap_or(1.0)))
    }

    /// The triangles, with a vertex for each distinct set of a point and its corner's attributes.
    fn part(&self, stage: &Stage, points: &RawMesh, triangles: &[[Corner; 3]]) -> Result<RawMesh, ModelError> {
        let mut welder = Welder::default();
        let mut vertex_at = |corner: Corner| {
            welder.add(CornerAttributes {
                point: corner.point as u32,
                normal: self.normal(corner),
                uvs: [0, 1].map(|set| self.uv(set, corner)),
                color: self.color(corner),
                tangent: None,
            })
        };
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut vertex_at)).collect();
        // Each copy of a point takes all its weights and offsets along.
        stage.files.budget.require(welder.points.len(), points.bytes() / points.vertices.len())?;
        Ok(welder.into_mesh(points, triangles).0)
    }
}
