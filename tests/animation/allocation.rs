//! A frame allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use rigview::animation::{AimIk, TwoBoneIk};
use rigview::glam::{Vec3, Vec4};
use rigview::skinning::{BakedRig, Deformer};

use crate::METHODS;
use crate::baked::crowd;
use crate::baked_mixes::random_mixes;
use crate::ik::{Chain, Scales};
use crate::rigs::random_rig;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

#[global_allocator]
static COUNTING: Counting = Counting;

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the system's conditions.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `alloc`, and so from the system.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How often `frame` allocates when it runs a second time, with all its work on one thread.
fn allocations(mut frame: impl FnMut() + Send) -> usize {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        frame();
        ALLOCATIONS.set(0);
        frame();
        ALLOCATIONS.get()
    })
}

#[test]
fn posing_and_skinning_allocate_only_on_first_use() {
    let model = Arc::new(random_rig(1, 20, 5000, 10));
    let (rig, crowd) = (BakedRig::new(model.clone()), crowd(&model, 2000));
    let mut bones = vec![[Vec4::ZERO; 3]; crowd.len() * rig.bone_count()];
    let mut weights = vec![0.0; crowd.len() * rig.morph_count()];
    assert_eq!(allocations(|| rig.pose(&crowd, &mut bones, &mut weights)), 0);
    let mixes = random_mixes(&model, crowd.len());
    let mixes: Vec<_> = mixes.iter().map(Some).collect();
    assert_eq!(allocations(|| rig.pose_mixed(&crowd, &mixes, &mut bones, &mut weights)), 0);

    let palette = rig.palette(&crowd[0]);
    for method in METHODS {
        let deformer = Deformer::new(model.clone(), method);
        let mut vertices = deformer.deformed(&palette);
        assert_eq!(allocations(|| deformer.deform(&palette, &mut vertices)), 0, "{method:?}");
    }
}

#[test]
fn ik_never_allocates() {
    let Chain { skeleton, mut pose, joints } = Chain::random(&mut fastrand::Rng::with_seed(1), Scales::Uneven);
    let (mut limb, mut aim) = (TwoBoneIk::new(joints, Vec3::X), AimIk::new(joints[2], Vec3::Z, Vec3::Y));
    (limb.pole, limb.softness, aim.pole) = (Some(Vec3::Z), 0.1, Some(Vec3::X));
    ALLOCATIONS.set(0);
    limb.solve(&skeleton, &mut pose).unwrap();
    aim.solve(&skeleton, &mut pose).unwrap();
    assert_eq!(ALLOCATIONS.get(), 0);
}
