//! `Humanoid::find` gives each joint its true role, and finds no person in an animal.

use rigview::animation::HumanBone;
use rigview::motion::Humanoid;

use crate::for_each_seed;
use crate::generator::families::FAMILIES;
use crate::generator::motions::Motion;
use crate::generator::quadruped::quadruped;
use crate::generator::rig::Rig;
use crate::generator::seeded;

/// Any joints of the back may stand for its three roles, in order, and any joint of the neck for the neck.
fn check_map(rig: &Rig) -> Result<(), String> {
    let humanoid = Humanoid::find(&rig.model).map_err(|error| format!("{error}\n    {}", rig.description))?;
    let back = [HumanBone::Spine, HumanBone::Chest, HumanBone::UpperChest];
    let mut faults = Vec::new();
    for bone in HumanBone::all() {
        let role = if back.contains(&bone) { HumanBone::Spine } else { bone };
        let right: Vec<_> = rig.body.all(role).map(|joint| rig.nodes[joint]).collect();
        match humanoid.joint(bone) {
            Some(node) if !right.contains(&node) => faults.push(format!("{bone} is {}", rig.label(node))),
            None if role == bone && !right.is_empty() => faults.push(format!("{bone} is missing")),
            _ => {}
        }
    }
    if !back.iter().filter_map(|&bone| humanoid.joint(bone)).is_sorted_by(|lower, upper| lower < upper) {
        faults.push("the back is out of order".into());
    }
    if faults.is_empty() { Ok(()) } else { Err(format!("{}\n    {}", faults.join(", "), rig.description)) }
}

#[test]
fn every_joint_of_a_character_is_found() {
    for_each_seed(0..400, |seed| check_map(&seeded::character(seed, seed % 8 == 7)));
}

#[test]
fn every_joint_of_a_source_is_found() {
    for_each_seed(0..56, |seed| check_map(&seeded::source(seed, Motion::ALL[seed as usize % Motion::ALL.len()])));
}

#[test]
fn every_family_is_found_with_and_without_a_skin() {
    for_each_seed(0..4 * FAMILIES.len() as u64, |seed| {
        let family = FAMILIES[seed as usize % FAMILIES.len()];
        check_map(&family.rig(seed, None))?;
        check_map(&family.rig(seed, Some(Motion::WalkWithTurn)))
    });
}

#[test]
fn a_quadruped_with_a_persons_joint_names_is_no_humanoid() {
    for_each_seed(0..56, |seed| {
        let animal = quadruped(seed);
        assert!(animal.model.skeleton().find("LeftArm").is_some());
        match Humanoid::find(&animal.model) {
            Ok(_) => Err(format!("it is taken for a person\n    {}", animal.description)),
            Err(_) => Ok(()),
        }
    });
}
