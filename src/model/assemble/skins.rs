//! Gathers every mesh's skin into one palette, and repairs the weights.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine3A, Mat3A};

use crate::animation::{NodeId, Skeleton};
use crate::model::raw::{Binding, RawMesh};
use crate::model::{Code, Finding, FindingGroups, Influence, Influences, Place, Slot, scale_helpers};

/// Weights stored as bytes can miss a sum of one by about this much.
const WEIGHT_SUM_TOLERANCE: f32 = 0.01;

pub(super) struct Palette<'a> {
    skeleton: &'a Skeleton,
    /// The flattened id of each raw node.
    ids: &'a [NodeId],
    scale_helpers: &'a [NodeId],
    slots: Vec<Slot>,
    slot_indices: HashMap<(NodeId, [u32; 12]), u32>,
    joints: BTreeSet<NodeId>,
}

impl<'a> Palette<'a> {
    pub fn new(skeleton: &'a Skeleton, ids: &'a [NodeId], scale_helpers: &'a [NodeId]) -> Self {
        Self { skeleton, ids, scale_helpers, slots: Vec::new(), slot_indices: HashMap::new(), joints: BTreeSet::new() }
    }

    /// The slots that move a vertex, and the nodes that any skin binds.
    pub fn finish(self) -> (Vec<Slot>, Vec<NodeId>) {
        (self.slots, self.joints.into_iter().collect())
    }

    /// Rewrites the mesh's influences in terms of palette slots. False if it cannot be placed.
    pub fn bind(&mut self, mesh: &mut RawMesh, findings: &mut Vec<Finding>) -> bool {
        let place = Place::mesh(&mesh.name);
        let Some(&node) = self.ids.get(mesh.node) else {
            findings.push(Finding::new(Code::InconsistentData, place, "its node does not exist"));
            return false;
        };
        let mut faults = FindingGroups::default();
        let mut skin: Vec<_> = mesh.bindings.iter().map(|binding| self.check(binding, &place, &mut faults)).collect();
        let joints = skin.len();
        // Vertices without weights follow the mesh's node, through one more slot after the skin's own.
        skin.push(Some(Slot { node, node_from_mesh: Affine3A::IDENTITY }));
        let rigid = Influence { joint: joints as u32, weight: 1.0 };

        let mut slot_indices = vec![None; skin.len()];
        let mut influences = Influences::default();
        let mut list = Vec::new();
        for vertex in 0..mesh.vertices.len() {
            let mut fault =
                |code, message: &dyn Fn() -> String| faults.add(code, || (place.at_vertex(vertex), message()));
            list.clear();
            list.extend_from_slice(mesh.vertices.influences.of(vertex));
            repair_weights(&mut list, &skin[..joints], &mut fault);
            if list.is_empty() {
                if joints > 0 {
                    fault(Code::UnweightedVertex, &|| "no joint moves it".into());
                }
                list.push(rigid);
            }
            influences.push(list.iter().filter_map(|influence| {
                let slot = skin[influence.joint as usize]?;
                let joint = *slot_indices[influence.joint as usize].get_or_insert_with(|| self.index_of(slot));
                Some(Influence { joint, weight: influence.weight })
            }));
        }
        mesh.vertices.influences = influences;
        faults.report(findings);
        true
    }

    fn check(&mut self, binding: &Binding, mesh: &Place, faults: &mut FindingGroups) -> Option<Slot> {
        let Some(&node) = self.ids.get(binding.node) else {
            faults.add(Code::InconsistentData, || (mesh.clone(), "its skin names a node that does not exist".into()));
            return None;
        };
        self.joints.insert(scale_helpers::owner(self.skeleton, self.scale_helpers, node).unwrap_or(node));
        let mut fault = |code, what: &str| {
            faults
                .add(code, || (mesh.at_joint(self.skeleton.name(node)), format!("its inverse bind matrix is {what}")));
        };
        let mut node_from_mesh = binding.node_from_mesh;
        if !node_from_mesh.is_finite() {
            fault(Code::NotFinite, "not finite");
            node_from_mesh = Affine3A::IDENTITY;
        } else if is_singular(node_from_mesh.matrix3) {
            fault(Code::SingularBindMatrix, "singular");
        }
        Some(Slot { node, node_from_mesh })
    }

    fn index_of(&mut self, slot: Slot) -> u32 {
        let key = (slot.node, slot.node_from_mesh.to_cols_array().map(f32::to_bits));
        *self.slot_indices.entry(key).or_insert_with(|| {
            self.slots.push(slot);
            self.slots.len() as u32 - 1
        })
    }
}

/// Judged on unit axes, so that a rig in small units does not count as flat.
fn is_singular(matrix: Mat3A) -> bool {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.normalize_or_zero());
    x.cross(y).dot(z).abs() < 1e-6
}

/// Leaves one positive weight for each joint, heaviest first and summing to one; or none.
fn repair_weights(list: &mut Vec<Influence>, skin: &[Option<Slot>], fault: &mut impl FnMut(Code, &dyn Fn() -> String)) {
    list.retain(|&Influence { joint, weight }| {
        if weight == 0.0 {
            return false;
        }
        if !weight.is_finite() {
            fault(Code::NotFinite, &|| "a weight is not finite".into());
            return false;
        }
        if weight < 0.0 {
            fault(Code::NegativeWeight, &|| format!("it has a weight of {weight}"));
            return false;
        }
        let Some(slot) = skin.get(joint as usize) else {
            fault(Code::InconsistentData, &|| format!("it names joint {joint} of a skin of {}", skin.len()));
            return false;
        };
        slot.is_some()
    });
    let sum: f64 = list.iter().map(|influence| f64::from(influence.weight)).sum();
    if !list.is_empty() && (sum as f32 - 1.0).abs() > WEIGHT_SUM_TOLERANCE {
        fault(Code::WeightSum, &|| format!("its weights sum to {sum:.3}"));
    }
    list.iter_mut().for_each(|influence| influence.weight = (f64::from(influence.weight) / sum) as f32);

    list.sort_by_key(|influence| influence.joint);
    list.dedup_by(|repeat, first| {
        let same = repeat.joint == first.joint;
        if same {
            first.weight += repeat.weight;
        }
        same
    });
    list.sort_by(|a, b| b.weight.total_cmp(&a.weight));
}
