//! Each actor's meshes, materials and tables on the device, uploaded when a frame first needs them.

mod materials;
mod morphs;
mod rig;

use std::collections::BTreeMap;
use std::sync::Arc;

use ash::vk::BufferUsageFlags;
use glam::Vec4;
use rayon::prelude::*;

pub use self::materials::{Materials, Style};
pub use self::morphs::MorphRange;
pub use self::rig::RigTable;
use super::interface::{SLOT_INFLUENCES, SLOT_MODEL, SLOT_PRECOMPUTED};
use super::{RenderOptions, passes::posing};
use crate::gpu::{Buffer, Commands, GpuError, Layout, Resource, Result, Table, Uploader};
use crate::scene::{Actor, Detail, Overlay, Part, Shape};
use crate::skinning::{Instance, Technique};

/// One level of detail.
pub struct GpuShape {
    pub vertices: Buffer,
    pub indices: Buffer,
    influences: Table,
    pub voxels: Table,
    pub parts: Vec<Part>,
    pub has_many_influences: bool,
}

impl GpuShape {
    pub fn new(uploader: &Uploader, shape: &Shape) -> Result<Self> {
        let highest = uploader.device().adapter.limits.max_draw_indexed_index_value;
        if shape.vertices.len() > highest as usize {
            return Err(GpuError::TooLarge(format!("{} vertices, where the limit is {highest}", shape.vertices.len())));
        }
        Ok(Self {
            vertices: uploader.buffer(&shape.vertices, BufferUsageFlags::VERTEX_BUFFER)?,
            indices: uploader.buffer(&shape.indices, BufferUsageFlags::INDEX_BUFFER)?,
            influences: uploader.table(&shape.influences, "the skin weights")?,
            voxels: uploader.table(&shape.voxels, "the colours of a level of detail")?,
            parts: shape.parts.clone(),
            has_many_influences: shape.has_many_influences(),
        })
    }
}

pub struct ActorAssets {
    /// What these were made of.
    detail: Arc<Detail>,
    pub shapes: BTreeMap<usize, GpuShape>,
    pub materials: Materials,
    pub morphs: Vec<MorphRange>,
    /// Only while the actor is posed on the device.
    pub rig: Option<RigTable>,
    model: Table,
    precomputed: Option<(Technique, Table)>,
    links: Option<(Arc<Overlay>, Table)>,
}

impl ActorAssets {
    /// Gives `all` one entry for each actor, and keeps those that still fit theirs.
    pub fn follow(all: &mut Vec<Self>, uploader: &Uploader, actors: &[Actor]) -> Result<()> {
        let fits = |assets: &Self, actor: &Actor| Arc::ptr_eq(&assets.detail, actor.detail());
        if all.len() != actors.len() || !all.iter().zip(actors).all(|(assets, actor)| fits(assets, actor)) {
            uploader.device().wait_idle()?;
            let mut old = std::mem::take(all);
            old.retain(|assets| actors.iter().any(|actor| fits(assets, actor)));
            for actor in actors {
                let kept = old.iter().position(|assets| fits(assets, actor)).map(|index| old.swap_remove(index));
                all.push(kept.map_or_else(|| Self::new(uploader, actor), Ok)?);
            }
        }
        all.iter_mut()
            .zip(actors)
            .try_for_each(|(assets, actor)| assets.load_precomputed(uploader, actor.deformer().technique()))
    }

    fn new(uploader: &Uploader, actor: &Actor) -> Result<Self> {
        let model = actor.detail().model();
        let (texels, morphs) = morphs::model_table(model);
        Ok(Self {
            detail: actor.detail().clone(),
            shapes: BTreeMap::new(),
            materials: Materials::new(uploader, model)?,
            morphs,
            rig: None,
            model: uploader.table(&texels, "the morph targets")?,
            precomputed: None,
            links: None,
        })
    }

    pub fn load_levels(&mut self, uploader: &Uploader, levels: impl Iterator<Item = usize>) -> Result<()> {
        let mut missing: Vec<usize> = levels.filter(|level| !self.shapes.contains_key(level)).collect();
        missing.dedup();
        let detail = &self.detail;
        missing.iter().for_each(|&level| detail.prepare(level));
        for (level, shape) in missing.into_par_iter().map(|level| (level, detail.shape(level))).collect::<Vec<_>>() {
            self.shapes.insert(level, GpuShape::new(uploader, &shape)?);
        }
        Ok(())
    }

    /// Brings the clips that `instances` play to the device, if that is where the actor is posed.
    pub fn load_rig(
        &mut self,
        uploader: &Uploader,
        actor: &Actor,
        instances: &[Instance],
        options: &RenderOptions,
    ) -> Result<()> {
        if posing::is_wanted(uploader.device(), actor, options) {
            return RigTable::fit(&mut self.rig, uploader, actor.rig(), &self.morphs, instances);
        }
        if self.rig.is_some() {
            uploader.device().wait_idle()?;
            self.rig = None;
        }
        Ok(())
    }

    pub fn load_links(&mut self, uploader: &Uploader, overlay: &Arc<Overlay>) -> Result<()> {
        if !self.links.as_ref().is_some_and(|(own, _)| Arc::ptr_eq(own, overlay)) {
            uploader.device().wait_idle()?;
            self.links = Some((overlay.clone(), uploader.table(&overlay.links, "the joints")?));
        }
        Ok(())
    }

    pub fn links(&self) -> Option<&Table> {
        self.links.as_ref().map(|(_, table)| table)
    }

    /// Binds all that `shaders/deform.glsl` reads but the bones.
    pub fn bind(&self, commands: &Commands, layout: &Layout, shape: &GpuShape) {
        // A slot that a shader names must hold something, even where it is never read.
        let precomputed = self.precomputed.as_ref().map_or(&self.model, |(_, table)| table);
        let tables = [(SLOT_INFLUENCES, &shape.influences), (SLOT_MODEL, &self.model), (SLOT_PRECOMPUTED, precomputed)];
        commands.bind(layout, tables.map(|(slot, table)| (slot, Resource::Table(table))));
    }

    fn load_precomputed(&mut self, uploader: &Uploader, technique: &Technique) -> Result<()> {
        let table = match (technique, self.precomputed.as_ref().map(|(own, _)| own)) {
            (Technique::Centres(wanted), Some(Technique::Centres(own))) if Arc::ptr_eq(wanted, own) => return Ok(()),
            (Technique::Cage(wanted), Some(Technique::Cage(own))) if Arc::ptr_eq(wanted, own) => return Ok(()),
            (Technique::Centres(centres), _) => {
                let texels: Vec<Vec4> = centres.iter().map(|centre| centre.extend(0.0)).collect();
                uploader.table(&texels, "the centres of rotation")?
            }
            (Technique::Cage(cage), _) => uploader.table(cage.coordinates(), "the cage's coordinates")?,
            _ => return Ok(()),
        };
        uploader.device().wait_idle()?;
        self.precomputed = Some((technique.clone(), table));
        Ok(())
    }
}
