//! Works a VRM's expressions, constraints and springs into a clip, so that whatever plays it need not know of them.

mod constraints;
mod expressions;
mod simulation;
mod springs;

pub use constraints::apply_constraints;
pub use expressions::apply_expressions;
pub use springs::{max_spring_seconds, simulate_springs};

use crate::animation::{Clip, NodeId};
use crate::model::Model;

/// The clip as a VRM runtime shows it: [`apply_expressions`], [`apply_constraints`] and [`simulate_springs`], in turn.
///
/// Baking the result again changes nothing, and neither does baking a clip of a model that has none of the three.
///
/// ```no_run
/// let importer = rigview::import::Importer::default();
/// let mut avatar = importer.add_clips(&importer.load("avatar.vrm")?, "dance.vrma")?;
/// avatar.clips_mut()[0] = rigview::motion::bake_vrm(&avatar, &avatar.clips()[0]);
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
pub fn bake_vrm(model: &Model, clip: &Clip) -> Clip {
    let clip = apply_expressions(model, clip);
    if model.vrm().springs.is_empty() {
        return apply_constraints(model, &clip);
    }
    // Keys that an earlier bake left on spring joints must not reach the constraints.
    let mut unsprung = clip;
    for joint in model.spring_joints() {
        unsprung.nodes.iter_mut().filter(|own| own.node == joint).for_each(|own| own.rotation = Default::default());
    }
    let sprung = simulate_springs(model, &apply_constraints(model, &unsprung));
    let swings = simulation::swinging_nodes(model);
    let follows_spring = |node: NodeId| swings[node.index()];
    let sources = model.vrm().constraints.iter().map(|constraint| NodeId(constraint.source as u32));
    if sources.chain(model.constrained_nodes()).any(follows_spring) {
        apply_constraints(model, &sprung)
    } else {
        sprung
    }
}
