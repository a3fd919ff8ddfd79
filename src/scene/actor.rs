//! A model in a scene, with all its instances.

use std::sync::{Arc, OnceLock};

use glam::Affine3A;

use super::extent::Extent;
#[cfg(feature = "vulkan")]
use super::{Detail, Overlay, reach::Reach};
use crate::animation::{NodeId, Player};
use crate::math::Bounds;
use crate::skinning::{BakedRig, Deformer, Instance};

/// One model, the way it deforms, and its instances.
pub struct Actor {
    /// Each has its own player and place.
    pub instances: Vec<Instance>,
    deformer: Deformer,
    rig: Arc<BakedRig>,
    extents: PerClip<Extent>,
    #[cfg(feature = "vulkan")]
    drawing: Drawing,
}

/// What only drawing needs. Each part is worked out when it is first asked for.
#[cfg(feature = "vulkan")]
struct Drawing {
    detail: OnceLock<Arc<Detail>>,
    reaches: PerClip<Reach>,
    overlay: OnceLock<Arc<Overlay>>,
    may_mirror: OnceLock<bool>,
}

impl Actor {
    /// An actor with no instances yet.
    pub fn new(deformer: Deformer) -> Self {
        let clips = deformer.rig().clips().len();
        Self {
            instances: Vec::new(),
            rig: Arc::new(BakedRig::new(deformer.rig().clone())),
            extents: PerClip::new(clips),
            #[cfg(feature = "vulkan")]
            drawing: Drawing {
                detail: OnceLock::new(),
                reaches: PerClip::new(clips),
                overlay: OnceLock::new(),
                may_mirror: OnceLock::new(),
            },
            deformer,
        }
    }

    /// Replaces the instances with one for each player, all at the origin.
    pub fn cast(&mut self, players: impl IntoIterator<Item = Player>) {
        self.instances =
            players.into_iter().map(|player| Instance { player, world_from_model: Affine3A::IDENTITY }).collect();
    }

    /// The model, and how it deforms.
    pub fn deformer(&self) -> &Deformer {
        &self.deformer
    }

    /// Changes the skinning method or the clips, or the whole model. The instances stay.
    pub fn set_deformer(&mut self, deformer: Deformer) {
        let old = std::mem::replace(self, Self::new(deformer));
        #[cfg(feature = "vulkan")]
        {
            // Levels of detail outlast an edit of keys, but not new clips or new nodes.
            let (old_model, model) = (old.deformer.model(), self.deformer.model());
            if model.shares_meshes_with(old_model)
                && model.slots() == old_model.slots()
                && model.clips().len() <= old_model.clips().len()
            {
                self.drawing.detail = old.drawing.detail;
            }
        }
        self.instances = old.instances;
    }

    /// The joint with this name among those that the model's skins bind.
    pub fn joint_named(&self, name: &str) -> Option<NodeId> {
        let model = self.deformer.model();
        model.joints().iter().copied().find(|&joint| model.skeleton().name(joint) == name)
    }

    /// What poses the instances.
    pub fn rig(&self) -> &Arc<BakedRig> {
        &self.rig
    }

    /// The space that an instance fills in the course of its clip, as seen at a few moments of it.
    pub fn bounds_of(&self, instance: &Instance) -> Bounds {
        self.extent(instance.player.clip).whole.transformed(&instance.world_from_model)
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.instances.iter().map(|instance| self.bounds_of(instance)).collect()
    }

    pub(super) fn extent(&self, clip: Option<usize>) -> &Extent {
        self.extents.get(clip, |clip| Extent::new(&self.deformer, clip))
    }
}

#[cfg(feature = "vulkan")]
impl Actor {
    pub(crate) fn detail(&self) -> &Arc<Detail> {
        made_once(&self.drawing.detail, || Arc::new(Detail::new(self.deformer.model().clone())))
    }

    pub(crate) fn overlay(&self) -> &Arc<Overlay> {
        self.drawing
            .overlay
            .get_or_init(|| Arc::new(Overlay::new(self.deformer.rig(), self.extent(None).pose_size.length())))
    }

    /// A model without meshes shows its joints whether or not they are `wanted`.
    pub(crate) fn shows_joints(&self, wanted: bool) -> bool {
        (wanted || self.deformer.model().meshes().is_empty()) && !self.deformer.rig().joints().is_empty()
    }

    /// Whether some pose can turn triangles inside out.
    pub(crate) fn may_mirror(&self) -> bool {
        *self.drawing.may_mirror.get_or_init(|| {
            let rig = self.deformer.rig();
            let keys = rig.clips().iter().flat_map(|clip| &clip.nodes).flat_map(|tracks| tracks.scale.values());
            self.deformer.cage().is_some()
                || rig.slots().iter().any(|slot| slot.node_from_mesh.matrix3.determinant() < 0.0)
                || rig
                    .skeleton()
                    .rest()
                    .iter()
                    .map(|rest| &rest.scale)
                    .chain(keys)
                    .any(|scale| scale.min_element() < 0.0)
        })
    }

    pub(super) fn reach(&self, clip: Option<usize>) -> &Reach {
        self.drawing.reaches.get(clip, |clip| Reach::new(&self.deformer, clip))
    }
}

/// A value for the rest pose and for each clip.
struct PerClip<T>(Vec<OnceLock<T>>);

impl<T> PerClip<T> {
    fn new(clips: usize) -> Self {
        Self((0..=clips).map(|_| OnceLock::new()).collect())
    }

    /// A clip that does not exist shows as the rest pose.
    fn get(&self, clip: Option<usize>, make: impl FnOnce(Option<usize>) -> T) -> &T {
        let clip = clip.filter(|&clip| clip < self.0.len() - 1);
        made_once(&self.0[clip.map_or(0, |clip| clip + 1)], || make(clip))
    }
}

/// Makes the value outside the lock: `make` may wait on the thread pool, which may bring this thread back here.
fn made_once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}
