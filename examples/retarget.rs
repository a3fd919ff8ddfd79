//! Puts the astronaut's walk on a gnome, lists when its feet are down, and has it step on a stone and look at it.
//!
//!     cargo run --release --example retarget

use rigview::animation::{AimIk, HumanBone, Pose, Side, TwoBoneIk};
use rigview::glam::{Affine3A, Vec3};
use rigview::motion::{Humanoid, RetargetOptions, Retargeter, foot_contacts};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = rigview::import::load("assets/humanoid.glb")?;
    let mut gnome = rigview::import::load("assets/gnome.glb")?;
    let humanoid = Humanoid::find(&gnome)?;
    for (bone, joint) in humanoid.bones() {
        println!("{:<16} {}", bone.to_string(), gnome.skeleton().name(joint));
    }

    // One retargeter serves for all the source's clips.
    let retargeter = Retargeter::new(&source, &gnome, &RetargetOptions::default())?;
    gnome.clips_mut().extend(source.clips().iter().map(|clip| retargeter.retarget(clip)));
    let walk = &gnome.clips()[gnome.find_clip("Walk").ok_or("there is no walk")?];
    for contact in foot_contacts(&gnome, &humanoid, walk) {
        println!("{:?} foot down for {:.2?} s", contact.side, contact.times);
    }

    // What depends on the world is solved on a pose, which `Actor::set_pose` can then draw.
    let joint = |bone| humanoid.joint(bone).ok_or("the gnome lacks a bone");
    let leg = [HumanBone::UpperLeg, HumanBone::LowerLeg, HumanBone::Foot].map(|bone| joint(bone(Side::Left)));
    let (leg, head) = ([leg[0]?, leg[1]?, leg[2]?], joint(HumanBone::Head)?);
    let (mut pose, mut world) = (Pose::default(), Vec::new());
    walk.sample(0.0, gnome.rest_pose(), &mut pose);
    gnome.skeleton().to_world(&pose.locals, Affine3A::IDENTITY, &mut world);
    let stone = Vec3::from(world[leg[2].index()].translation) + Vec3::Y * 0.08;

    let mut step = TwoBoneIk::new(leg, stone);
    step.pole = Some(Vec3::Z);
    println!("the foot reaches the stone: {}", step.solve(gnome.skeleton(), &mut pose)?);

    gnome.skeleton().to_world(gnome.skeleton().rest(), Affine3A::IDENTITY, &mut world);
    let face = world[head.index()].inverse().transform_vector3(Vec3::Z);
    let mut look = AimIk::new(head, face, stone);
    look.weight = 0.5;
    look.solve(gnome.skeleton(), &mut pose)?;
    Ok(())
}
