//! Wandering crowds: planted feet stay, bodies keep apart, and a frame depends only on its time.

use std::f32::consts::FRAC_PI_2;

use rigview::animation::{Clip, Interpolation, NodeId, NodeTracks, Player, Track, Wrap};
use rigview::glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use rigview::model::Model;
use rigview::scene::{Actor, ClipChoice, InstanceDescription, ModelDescription, Scene, SceneDescription};
use rigview::skinning::{Deformer, Method, Poser};

fn load(name: &str) -> Model {
    rigview::import::load(format!("assets/{name}.glb")).unwrap()
}

fn crowd(models: &[&Model], change: impl FnOnce(&mut SceneDescription)) -> Scene {
    let mut description = SceneDescription::default();
    description.wander = true;
    change(&mut description);
    let mut scene = Scene::default();
    scene.actors = description.actors(models.iter().map(|&model| Deformer::new(model.clone(), Method::Linear)));
    description.lay_out(&mut scene);
    scene
}

fn vertices(actor: &Actor, instance: usize) -> Vec<Vec3> {
    let deformed = actor.deformer().deformed(actor.sample(instance, &mut Poser::default()));
    deformed.iter().map(|vertex| vertex.position).collect()
}

fn transforms(scene: &Scene) -> Vec<Affine3A> {
    scene.actors.iter().flat_map(|actor| &actor.instances).map(|instance| instance.world_from_model).collect()
}

/// The model with only this clip, carried by `motion` of each time.
fn carried(model: &Model, name: &str, motion: impl Fn(f32) -> Affine3A) -> Model {
    let mut clip: Clip = model.clips()[model.find_clip(name).unwrap()].clone();
    let times: Vec<f32> = (0..=60).map(|step| clip.duration * step as f32 / 60.0).collect();
    let roots: Vec<NodeId> = model.skeleton().nodes().filter(|&node| model.skeleton().parent(node).is_none()).collect();
    for node in roots {
        let rest = model.rest_pose().locals[node.index()].to_affine();
        let keys = || times.iter().map(|&time| (time, (motion(time) * rest).to_scale_rotation_translation()));
        let mut tracks = NodeTracks::new(node);
        tracks.rotation = Track::from_keys(Interpolation::Linear, keys().map(|(time, key)| (time, key.1)));
        tracks.translation = Track::from_keys(Interpolation::Linear, keys().map(|(time, key)| (time, key.2)));
        assert!(clip.nodes.iter().all(|own| own.node != node));
        clip.nodes.push(tracks);
    }
    let mut model = model.clone();
    *model.clips_mut() = vec![clip];
    model
}

/// Over several loops of the clip: the body's mean speed, its fastest, and the median speed of its soles while they
/// are on the floor.
fn speeds(model: &Model, clip: &str, speed: f32) -> [f32; 3] {
    const STEP: f32 = 1.0 / 50.0;
    let mut scene = crowd(&[model], |own| (own.clip, own.speed) = (ClipChoice::Named(clip.into()), speed));
    let (mut before, mut body, mut soles) = (vertices(&scene.actors[0], 0), Vec::new(), Vec::new());
    for _ in 0..130 {
        scene.advance(STEP.into());
        let now = vertices(&scene.actors[0], 0);
        let motions = || now.iter().zip(&before).map(|(now, before)| (now.y.max(before.y), (now - before).xz() / STEP));
        body.push((motions().map(|(_, velocity)| velocity).sum::<Vec2>() / now.len() as f32).length());
        soles.extend(motions().filter(|&(height, _)| height < 0.004).map(|(_, velocity)| velocity.length()));
        before = now;
    }
    soles.sort_by(f32::total_cmp);
    [body.iter().sum::<f32>() / body.len() as f32, body.iter().copied().fold(0.0, f32::max), soles[soles.len() / 2]]
}

#[test]
fn planted_feet_stay_still_and_nobody_jumps_back() {
    let (humanoid, insect) = (load("humanoid"), load("insect"));
    // Each foot is down for so many metres, in this share of so many seconds.
    let (walk, run, crawl) = (0.67 / (0.6 * 1.1), 0.64 / (0.34 * 0.7), 0.16 / 0.6);
    let sideways = carried(&humanoid, "Walk", |_| Affine3A::from_rotation_y(FRAC_PI_2));
    let off_centre = carried(&humanoid, "Walk", |_| Affine3A::from_translation(Vec3::new(3.0, 0.0, -2.0)));
    let travelling = carried(&humanoid, "Walk", |time| {
        Affine3A::from_rotation_y(2.0) * Affine3A::from_translation(Vec3::new(1.0, 0.0, walk * time))
    });
    let turning = |radius: f32| {
        carried(&humanoid, "Walk", |time| {
            let turn = Quat::from_rotation_y(walk * time / radius);
            Affine3A::from_rotation_translation(turn, turn * Vec3::NEG_X * radius)
        })
    };
    for (name, model, clip, speed, expected) in [
        ("walk", &humanoid, "Walk", 1.0, walk),
        ("run", &humanoid, "Run", 1.0, run),
        ("six legs", &insect, "Crawl", 1.0, crawl),
        ("backwards and faster", &humanoid, "Walk", -1.5, 1.5 * walk),
        ("along X", &sideways, "Walk", 1.0, walk),
        ("off centre", &off_centre, "Walk", 1.0, walk),
        ("travelling", &travelling, "Walk", 1.0, walk),
        ("on a wide arc", &turning(9.0), "Walk", 1.0, walk),
        ("in a circle", &turning(2.2), "Walk", 1.0, walk),
    ] {
        let [mean, fastest, soles] = speeds(model, clip, speed);
        assert!((mean / expected - 1.0).abs() < 0.04, "{name} goes at {mean} m/s, and not {expected}");
        assert!(fastest < 1.5 * expected, "{name} jumps at {fastest} m/s");
        // On a curve, a foot turns with the body above it.
        assert!(soles < 0.15 * expected, "{name} slides at {soles} m/s");
    }
}

#[test]
fn a_skeleton_without_skin_walks_by_its_joints() {
    let mut model = load("humanoid");
    model.set_hidden_meshes(0..model.own_meshes().len());
    let mut scene = crowd(&[&model], |own| own.clip = ClipChoice::Named("Walk".into()));
    let before = transforms(&scene)[0];
    scene.advance(0.5);
    let speed = 2.0 * transforms(&scene)[0].translation.distance(before.translation);
    assert!((0.9..1.1).contains(&speed), "{speed}");
}

#[test]
fn what_does_not_walk_stands() {
    let (humanoid, insect) = (load("humanoid"), load("insect"));
    let cases = [(&humanoid, "Wave", Wrap::Loop), (&insect, "Fly", Wrap::Loop), (&insect, "Idle", Wrap::Loop)];
    for (model, clip, wrap) in cases.into_iter().chain([(&humanoid, "Walk", Wrap::PingPong)]) {
        let mut scene = crowd(&[model], |own| (own.clip, own.wrap) = (ClipChoice::Named(clip.into()), wrap));
        let before = transforms(&scene);
        scene.advance(2.5);
        assert_eq!(transforms(&scene), before, "{clip}");
    }
}

/// For each clip, a disc in the model's space that its skin just fills.
fn discs(model: &Model) -> Vec<(Vec3, f32)> {
    let mut actor = Actor::new(Deformer::new(model.clone(), Method::Linear));
    let disc = |(index, clip): (usize, &Clip)| {
        actor
            .set_players((0..16).map(|step| Player::once_at(index, f64::from(clip.duration) * f64::from(step) / 16.0)));
        let centre = actor.instance_bounds(0).centre();
        let points = (0..16).flat_map(|instance| vertices(&actor, instance));
        (centre, points.map(|point| (point - centre).xz().length()).fold(0.0, f32::max))
    };
    model.clips().iter().enumerate().map(disc).collect()
}

#[test]
fn no_two_bodies_ever_overlap() {
    let models = [&load("humanoid"), &load("insect")];
    let discs = models.map(discs);
    // The larger crowd repeats its paths.
    for count in [25, 300] {
        let mut statue = InstanceDescription::default();
        statue.position = Some(Vec3::new(1.0, 0.0, 2.0));
        let mut model = ModelDescription::default();
        model.instances.insert(0, statue);
        let mut scene =
            crowd(&models, |own| (own.instances, own.spacing, own.models) = (Some(count), Some(0.0), vec![model]));
        let (bounds, ground, start) = (scene.bounds(), scene.ground, transforms(&scene));
        let (mut nearest, mut ranges) = (f32::MAX, vec![0f32; start.len()]);
        for step in 0..500 {
            scene.advance(if step % 100 == 99 { 86_400.7 } else { 0.11 });
            let mut bodies = Vec::new();
            for (actor, discs) in scene.actors.iter().zip(&discs) {
                for instance in &actor.instances {
                    let (centre, radius) = discs[instance.player.clip.unwrap()];
                    let centre = instance.world_from_model.transform_point3(centre);
                    assert_eq!(bounds.distance_to(centre), 0.0);
                    bodies.push((centre.xz(), radius));
                }
            }
            bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
            for (index, (centre, radius)) in bodies.iter().enumerate() {
                for (other, other_radius) in bodies[index + 1..].iter().take_while(|other| other.0.x < centre.x + 2.0) {
                    nearest = nearest.min(centre.distance(*other) - radius - other_radius);
                }
            }
            for ((range, now), start) in ranges.iter_mut().zip(transforms(&scene)).zip(&start) {
                *range = range.max(now.translation.distance(start.translation));
            }
        }
        assert!((0.0..0.3).contains(&nearest), "of {count}, two are {nearest} m apart");
        assert_eq!((scene.bounds(), scene.ground), (bounds, ground));
        assert_eq!(scene.actors[0].instances[0].world_from_model.translation.xz(), Vec2::new(1.0, 2.0));
        let walkers = ranges[1..count].iter().enumerate().filter(|(index, _)| (index + 1) % 3 != 2);
        assert!(walkers.into_iter().all(|(_, &range)| range > 3.0), "each walker goes somewhere");
    }
}

#[test]
fn a_frame_is_the_same_however_its_time_was_reached() {
    let model = load("humanoid");
    let at =
        |time: f64, seed: u64| crowd(&[&model], |own| (own.instances, own.time, own.seed) = (Some(12), time, seed));
    let is_same = |a: &Scene, b: &Scene| transforms(a).iter().zip(transforms(b)).all(|(a, b)| a.abs_diff_eq(b, 1e-4));
    let (wanted, mut stepped, mut reversed) = (at(7.0, 0), at(0.0, 0), at(100_000.0, 0));
    assert!(!is_same(&stepped, &wanted) && !is_same(&at(7.0, 1), &wanted));
    (0..70).for_each(|_| stepped.advance(0.1));
    reversed.advance(-100_020.0);
    reversed.actors[0].instances.iter_mut().for_each(|instance| instance.player.time += 27.0);
    reversed.place_walkers();
    assert!(is_same(&stepped, &wanted) && is_same(&reversed, &wanted));

    assert!(!stepped.has_outdated_paths());
    stepped.actors[0].instances[3].player.time += 0.5;
    assert!(stepped.has_outdated_paths());
    stepped.arrange(None);
    let in_rows = transforms(&stepped);
    stepped.advance(1.0);
    assert_eq!(transforms(&stepped), in_rows);
}

#[test]
fn clips_are_chosen_as_often_as_their_weights_say() {
    let (model, mut description, mut own) =
        (load("humanoid"), SceneDescription::default(), ModelDescription::default());
    own.count = Some(1000);
    own.clips = [("Walk", 7.0), ("Run", 0.0), ("Wave", 3.0)]
        .map(|(name, weight)| (ClipChoice::Named(name.into()), weight))
        .into();
    description.models.push(own);
    let actor = description.actors([Deformer::new(model.clone(), Method::Linear)]).remove(0);
    for (name, expected) in [("Walk", 700), ("Run", 0), ("Wave", 300)] {
        let count = actor.instances.iter().filter(|instance| instance.player.clip == model.find_clip(name)).count();
        assert!(count.abs_diff(expected) <= expected / 100, "{name} is chosen {count} times");
    }
}
