//! Adds each material to the model once for each way in which meshes use it.

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec4;
use openusd::sdf;

use super::preview_surface::{SurfaceReader, surface_shader};
use super::prim::Prim;
use super::primvars::{PrimvarNames, PrimvarReader};
use super::textures::Images;
use crate::import::ReadError;
use crate::model::raw::RawAsset;
use crate::model::{AlphaMode, Material, MaterialExtensions};

/// What a mesh decides about its material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MeshTraits {
    pub is_double_sided: bool,
    pub has_display_color: bool,
    pub has_display_opacity: bool,
}

#[derive(Default)]
pub(super) struct Materials {
    known: HashMap<(Option<sdf::Path>, MeshTraits), (usize, Rc<PrimvarNames>)>,
    images: Images,
}

impl Materials {
    /// The index of a material, which is added if it is new. Without a surface, it shows the mesh's display colour.
    pub fn add(
        &mut self,
        prim: Option<&Prim>,
        traits: MeshTraits,
        asset: &mut RawAsset,
    ) -> Result<(usize, Rc<PrimvarNames>), ReadError> {
        let key = (prim.map(|prim| prim.path().clone()), traits);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let name = prim.map_or("", Prim::name).into();
        let mut material = Material { name, double_sided: traits.is_double_sided, ..Material::default() };
        let (mut extensions, mut primvars) = (MaterialExtensions::default(), PrimvarNames::default());
        let mut has_color = false;
        if let Some(shader) = prim.and_then(surface_shader) {
            let mut surface = SurfaceReader::new(&shader, &mut self.images, &mut asset.model.images);
            has_color = surface.read(&mut material, &mut extensions)?;
            primvars = surface.into_primvars();
        }
        if !has_color && traits.has_display_color {
            (material.base_color, primvars.color) = (Vec4::ONE, Some(PrimvarReader::of("displayColor")));
        }
        if !has_color && traits.has_display_opacity {
            (material.alpha, primvars.opacity) = (AlphaMode::Blend, Some(PrimvarReader::of("displayOpacity")));
        }
        asset.model.materials.push(material);
        asset.material_extensions.push(extensions);
        Ok(self.known.entry(key).or_insert((asset.model.materials.len() - 1, Rc::new(primvars))).clone())
    }
}
