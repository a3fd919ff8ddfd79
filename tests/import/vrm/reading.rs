//! Facing, terms of use, faulty fields, and what a saved file keeps.

use rigview::export::{self, GlbOptions};
use rigview::model::{Code, Prop};
use rigview::motion::bake_vrm;

use super::*;

fn saved(model: &Model) -> (Model, Vec<String>) {
    let scratch = Scratch::new();
    let path = scratch.path().join("saved.vrm");
    let report = export::glb(&path, model, GlbOptions::default()).unwrap();
    (rigview::import::load(path).unwrap(), report.warnings)
}

#[test]
fn both_versions_name_their_author_and_licence() {
    let (new, old) = (load(&doll()), load(&old_doll()));
    assert_eq!((codes(&new), codes(&old)), (vec![], vec![]));
    let (new, old) = (new.vrm_meta().unwrap(), old.vrm_meta().unwrap());
    assert_eq!((&*new.version, new.name.as_deref(), new.authors.join("+")), ("1.0", Some("Doll"), "Ann+Bo".into()));
    assert_eq!(new.licence.as_deref(), Some("https://vrm.dev/licenses/1.0/"));
    assert_eq!(new.permissions["allowRedistribution"], "true");
    assert_eq!((&*old.version, old.name.as_deref(), old.authors.join("+")), ("0.x", Some("Old doll"), "Cy".into()));
    assert_eq!((old.licence.as_deref(), &old.other_licence), (Some("CC_BY"), &None));
    assert_eq!(arm::gltf().load().vrm_meta(), None);
}

#[test]
fn version_0_is_turned_once_however_often_it_is_saved() {
    let mut model = load(&old_doll());
    let turned: Vec<Vec3> = posed(&load(&doll()), 0, 0.2).iter().map(|at| *at * Vec3::new(-1.0, 1.0, -1.0)).collect();
    for _ in 0..3 {
        assert_same_points(&posed(&model, 0, 0.2), &turned, "turned");
        model.clips_mut().push(Clip { name: "still".into(), duration: 1.0, ..Clip::default() });
        let (again, warnings) = saved(&model);
        assert_eq!((again.skeleton().len(), warnings), (10, vec![]));
        assert_eq!(again.clips().last().unwrap().duration, 1.0);
        model = again;
    }
}

#[test]
fn a_saved_avatar_keeps_its_springs_unless_they_were_removed() {
    for (json, count) in [(doll(), 2), (old_doll(), 3)] {
        let mut model = load(&json);
        assert_eq!(saved(&model).0.spring_joints().count(), count);
        model.remove_springs();
        let (again, warnings) = saved(&model);
        assert_eq!((again.spring_joints().count(), again.expressions().len()), (0, 2));
        assert_eq!(warnings, ["the spring bones are left out of the file"]);
    }
}

#[test]
fn springs_and_constraints_follow_their_nodes_when_a_prop_numbers_them_anew() {
    let mut model = load(&doll());
    let before = position(&model, &bake_vrm(&model, &model.clips()[0]), 0.4, "hair tip");
    let prop = Prop::new("bag", &arm::gltf().load()).unwrap();
    model.attach(prop, model.skeleton().find("hips").unwrap(), Default::default()).unwrap();
    let names: Vec<_> = model.spring_joints().map(|joint| model.skeleton().name(joint)).collect();
    assert_eq!(names, ["hair root", "hair"]);
    assert_near(position(&model, &bake_vrm(&model, &model.clips()[0]), 0.4, "hair tip"), before);
}

#[test]
fn a_faulty_field_gives_a_finding_and_costs_only_its_part() {
    let spring = "/extensions/VRMC_springBone/springs/0";
    let constraint = "/nodes/7/extensions/VRMC_node_constraint/constraint";
    let happy = "/extensions/VRMC_vrm/expressions/preset/happy";
    // With the spring joints, constraints and binds that remain.
    let faults = [
        (format!("{spring}/joints/0/stiffness"), json!("firm"), "spring 0: its stiffness is not valid", [2, 1, 2]),
        (format!("{spring}/joints/0/dragForce"), json!(3), "dragForce of 3", [2, 1, 2]),
        (format!("{spring}/joints/0/node"), json!(99), "node 99 does not exist", [1, 1, 2]),
        (format!("{spring}/joints/2/node"), json!(8), "not below it", [1, 1, 2]),
        (format!("{spring}/joints"), json!({}), "its joints is not valid", [0, 1, 2]),
        (format!("{constraint}/rotation/source"), json!(7), "cycle", [2, 0, 2]),
        (constraint.into(), json!({ "roll": { "source": 6, "rollAxis": "W" } }), "no known kind or axis", [2, 0, 2]),
        (format!("{happy}/morphTargetBinds/0/index"), json!(2), "morph target 2 does not exist", [2, 1, 1]),
        (format!("{happy}/overrideBlink"), json!("hide"), "overrideBlink", [2, 1, 2]),
    ];
    for (pointer, value, message, counts) in faults {
        let mut json = doll();
        *json.pointer_mut(&pointer).unwrap() = value;
        let model = load(&json);
        assert_eq!(codes(&model), [Code::SkippedData], "{pointer}");
        assert!(model.findings()[0].message.contains(message), "{}", model.findings()[0]);
        let binds = model.expressions().iter().map(|expression| expression.binds.len()).sum();
        assert_eq!([model.spring_joints().count(), model.constrained_nodes().count(), binds], counts, "{pointer}");
    }
}

#[test]
fn springs_and_binds_past_their_limits_are_left_out() {
    let mut json = old_doll();
    let nodes = json["nodes"].as_array_mut().unwrap();
    nodes[0]["children"] = json!([9]);
    nodes.extend((10..5000).map(|child| json!({ "children": [child] })).chain([json!({})]));
    let groups = &mut json["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"];
    groups[0]["binds"] = json!(vec![json!({ "mesh": 0, "index": 0 }); 100_001]);
    let model = load(&json);
    assert_eq!(codes(&model), [Code::SkippedData, Code::UnsupportedFeature]);
    assert_eq!((model.expressions()[1].binds.len(), model.spring_joints().count()), (100_000, 0));
}

/// The JSON pointer of every value in `value`, which is at `path`.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    fields.chain(items).for_each(|(key, inner)| pointers(inner, format!("{path}/{key}"), all));
    all.push(path);
}

#[test]
fn any_value_in_any_field_gives_finite_motion() {
    let values =
        json!([null, -1, 0, 1, 2, 6, 8, 0.5, 1e30, -1e30, 1e300, "x", true, [], [0, 0, 0], [3e38, 3e38, 0], {}]);
    let animation: Value = serde_json::from_slice(&read("vrm/greet.vrma")).unwrap();
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut files = [if seed % 2 == 0 { springs::with_every_collider() } else { old_doll() }, animation.clone()];
        for json in &mut files {
            let mut all = Vec::new();
            pointers(json, String::new(), &mut all);
            all.retain(|pointer| pointer.contains("/extensions/"));
            for _ in 0..3 {
                let value = random.choice(values.as_array().unwrap()).unwrap();
                json.pointer_mut(random.choice(&all).unwrap()).into_iter().for_each(|old| *old = value.clone());
            }
        }
        let [mut model, source] = files.each_ref().map(load);
        // A damaged humanoid map may leave nothing to pair.
        _ = rigview::motion::add_clips(&mut model, &source, "greet", &Default::default());
        let baked = bake_vrm(&model, model.clips().last().unwrap());
        let pose = pose(&model, &baked, 0.7);
        assert!(pose.locals.iter().all(|local| local.is_finite()), "seed {seed}");
        assert!(pose.morph_weights.iter().all(|weight| weight.is_finite()), "seed {seed}");
    }
}
