//! A validated device for the crate's own tests, which counts its submissions and can be lost.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;

use super::{Gpu, GpuOptions, Nanoseconds};

/// The driver's functions take no data of ours, so there is one such device at a time.
static TURN: Mutex<()> = Mutex::new(());
static STATE: Mutex<Option<State>> = Mutex::new(None);

#[derive(Clone)]
struct State {
    driver: ash::Device,
    submissions: usize,
    /// From this submission on, the device is lost.
    lost_at: usize,
}

fn state() -> MutexGuard<'static, Option<State>> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails on any message from validation, and on anything that is not freed. Without a `budget` for each
/// submission, it has that of a real GPU.
pub fn with_gpu<T>(budget: Option<Nanoseconds>, test: impl FnOnce(&Gpu) -> T) -> T {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut gpu = Gpu::new(&GpuOptions { validate: true, ..GpuOptions::default() }).unwrap();
    let device = Arc::get_mut(&mut gpu.device).unwrap();
    device.submission_budget = budget.unwrap_or(super::device::SUBMISSION_BUDGET);

    let driver = device.raw.clone();
    device.raw = ash::Device::from_parts_1_3(
        driver.handle(),
        ash::DeviceFnV1_0 { wait_for_fences, queue_wait_idle, ..driver.fp_v1_0().clone() },
        driver.fp_v1_1().clone(),
        driver.fp_v1_2().clone(),
        ash::DeviceFnV1_3 { queue_submit2, ..driver.fp_v1_3().clone() },
    );
    *state() = Some(State { driver, submissions: 0, lost_at: usize::MAX });

    let result = test(&gpu);
    gpu.close().unwrap_or_else(|error| panic!("{error}"));
    result
}

/// Since the device was opened.
pub fn submissions() -> usize {
    state().as_ref().unwrap().submissions
}

/// After this many more submissions, all others and all waits report that the device is lost.
pub fn lose_after(submissions: usize) {
    let mut state = state();
    let state = state.as_mut().unwrap();
    state.lost_at = state.submissions + submissions + 1;
}

/// The driver really waits, so that validation knows that nothing is running.
fn wait(call: impl FnOnce(&ash::DeviceFnV1_0) -> vk::Result) -> vk::Result {
    let State { driver, submissions, lost_at } = state().clone().unwrap();
    let result = call(driver.fp_v1_0());
    if submissions >= lost_at { vk::Result::ERROR_DEVICE_LOST } else { result }
}

unsafe extern "system" fn wait_for_fences(
    device: vk::Device,
    count: u32,
    fences: *const vk::Fence,
    all: vk::Bool32,
    timeout: u64,
) -> vk::Result {
    // SAFETY: this passes on a call to the same function.
    wait(|driver| unsafe { (driver.wait_for_fences)(device, count, fences, all, timeout) })
}

unsafe extern "system" fn queue_wait_idle(queue: vk::Queue) -> vk::Result {
    // SAFETY: this passes on a call to the same function.
    wait(|driver| unsafe { (driver.queue_wait_idle)(queue) })
}

unsafe extern "system" fn queue_submit2(
    queue: vk::Queue,
    count: u32,
    infos: *const vk::SubmitInfo2<'_>,
    fence: vk::Fence,
) -> vk::Result {
    let mut state = state();
    let state = state.as_mut().unwrap();
    state.submissions += 1;
    if state.submissions >= state.lost_at {
        return vk::Result::ERROR_DEVICE_LOST;
    }
    // SAFETY: this passes on a call to the same function.
    unsafe { (state.driver.fp_v1_3().queue_submit2)(queue, count, infos, fence) }
}
