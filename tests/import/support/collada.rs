//! Pieces of Collada text.

use rigview::animation::Player;
use rigview::glam::Affine3A;
use rigview::import::{ImportError, Importer};
use rigview::model::Model;
use rigview::skinning::Poser;

use super::edited;

/// The arm, with these changes to its text.
pub fn load(changes: &[(&str, &str)]) -> Result<Model, ImportError> {
    Importer::default().load_bytes("arm.dae", edited("formats/arm.dae", changes).as_bytes())
}

pub fn load_scene(libraries: &str, nodes: &str) -> Result<Model, ImportError> {
    let text = format!(
        r#"<COLLADA>{libraries}<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes></COLLADA>"#
    );
    Importer::default().load_bytes("scene.dae", text.as_bytes())
}

pub fn source(id: &str, stride: usize, numbers: &str) -> String {
    format!(
        r#"<source id="{id}"><float_array>{numbers}</float_array><technique_common><accessor stride="{stride}"/></technique_common></source>"#
    )
}

/// `interpolation` has a name for each key or one for all, and may go on with `; IN TANGENTS; OUT TANGENTS`.
pub fn animation(id: &str, target: &str, times: &str, values: &str, interpolation: &str) -> String {
    let mut parts = interpolation.split(';');
    let mut sources =
        format!(r#"<source id="{id}-INTERPOLATION"><Name_array>{}</Name_array></source>"#, parts.next().unwrap());
    let input = |semantic| format!(r##"<input semantic="{semantic}" source="#{id}-{semantic}"/>"##);
    let mut inputs = input("INTERPOLATION");
    for (semantic, numbers) in
        ["INPUT", "OUTPUT", "IN_TANGENT", "OUT_TANGENT"].into_iter().zip([times, values].into_iter().chain(parts))
    {
        sources += &source(&format!("{id}-{semantic}"), 1, numbers);
        inputs += &input(semantic);
    }
    format!(
        r##"<animation id="{id}">{sources}<sampler id="{id}-sampler">{inputs}</sampler>
        <channel source="#{id}-sampler" target="{target}"/></animation>"##
    )
}

/// The world matrix of the deepest node at a time of a clip; at rest if there is no such clip.
pub fn last_node(model: &Model, clip: usize, time: f32) -> Affine3A {
    let player = if clip < model.clips().len() { Player::once_at(clip, time.into()) } else { Player::REST };
    let mut poser = Poser::default();
    poser.play(model, &player, Affine3A::IDENTITY);
    *poser.world().last().unwrap()
}
