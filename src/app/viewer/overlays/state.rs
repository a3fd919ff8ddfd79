//! Which overlays are on, and what has been worked out for them.

use std::sync::Arc;

use super::contacts::{self, Footfall};
use super::ghosts::Ghosts;
use super::trails;
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::selection::Selected;
use crate::app::viewer::viewport::{PickedVertex, Viewport};
use crate::model::Model;
use crate::motion::Humanoid;
use crate::scene::Ground;

#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    Trails,
    Contacts,
    Ghosts,
}

#[derive(Default)]
pub struct Overlays {
    pub vertex: Option<PickedVertex>,
    pub ghosts: Ghosts,
    shown: Vec<Overlay>,
    analysis: Option<Analysis>,
}

/// What is too slow to find in every frame. An edit makes another model, and so another analysis.
struct Analysis {
    model: Arc<Model>,
    humanoid: Option<Humanoid>,
    /// With the clip that they are of.
    footfalls: Option<(usize, Vec<Footfall>)>,
}

impl Overlays {
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.shown.contains(&overlay)
    }

    /// The error says why an overlay that is now on has nothing to show yet.
    pub fn toggle(&mut self, overlay: Overlay, selected: Selected) -> Result<(), Refusal> {
        if self.shows(overlay) {
            self.shown.retain(|&other| other != overlay);
            return Ok(());
        }
        self.shown.push(overlay);
        self.update(selected);
        let is_humanoid = self.humanoid().is_some();
        match overlay {
            _ if selected.clip().is_none() => Err(Refusal("play a clip to see its motion")),
            Overlay::Trails if !is_humanoid && selected.selection.joint.is_none() => {
                Err(Refusal("select a joint to see its trail"))
            }
            Overlay::Contacts if !is_humanoid => Err(Refusal("foot contacts are found only for a humanoid")),
            Overlay::Contacts if self.footfalls().is_empty() => Err(Refusal("no foot is on the ground in this clip")),
            _ => Ok(()),
        }
    }

    /// Catches up with the selection and with edits.
    pub fn update(&mut self, selected: Selected) {
        self.vertex.take_if(|vertex| !vertex.is_of(selected));
        let model = selected.model();
        let needs_contacts = self.shows(Overlay::Contacts);
        if !needs_contacts && !self.shows(Overlay::Trails) {
            self.analysis = None;
            return;
        }
        self.analysis.take_if(|analysis| !Arc::ptr_eq(&analysis.model, model));
        let Analysis { humanoid, footfalls, .. } = self.analysis.get_or_insert_with(|| Analysis {
            model: model.clone(),
            humanoid: Humanoid::find(model).ok(),
            footfalls: None,
        });
        let index = selected.player().clip.filter(|_| needs_contacts);
        footfalls.take_if(|(known, _)| Some(*known) != index);
        if let (None, Some(humanoid), Some(index), Some(clip)) = (&footfalls, humanoid, index, selected.clip()) {
            *footfalls = Some((index, contacts::footfalls(model, humanoid, clip)));
        }
    }

    /// Call it once the frame's actions are applied, so that the ghosts are of what is about to be drawn.
    pub fn update_ghosts(&mut self, selected: Selected, frame_rate: f64) {
        if self.shows(Overlay::Ghosts) { self.ghosts.update(selected, frame_rate) } else { self.ghosts.clear() }
    }

    /// Of the clip that plays; none unless contacts are shown.
    pub fn footfalls(&self) -> &[Footfall] {
        self.analysis.as_ref().and_then(|analysis| analysis.footfalls.as_ref()).map_or(&[], |(_, footfalls)| footfalls)
    }

    pub fn paint(&self, viewport: &Viewport, ground: Option<Ground>, selected: Selected, frame_rate: f64) {
        if let Some(humanoid) = self.humanoid() {
            let floor = ground.map_or(0.0, |ground| ground.centre.y);
            contacts::paint_on_floor(viewport, floor, selected, humanoid, self.footfalls());
        }
        if self.shows(Overlay::Trails) {
            trails::paint(viewport, selected, self.humanoid(), frame_rate);
        }
        if let Some(vertex) = &self.vertex {
            vertex.paint(&viewport.painter, &viewport.projection, selected);
        }
    }

    fn humanoid(&self) -> Option<&Humanoid> {
        self.analysis.as_ref()?.humanoid.as_ref()
    }
}
