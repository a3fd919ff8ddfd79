//! Each operation of each instruction set, against its definition for one lane.

use glam::Vec4;

use super::dispatch::{InstructionSet, Simd};
use super::lanes::{Kernel, Lanes, MAX_LANES};

struct CheckOperations;

impl Kernel for CheckOperations {
    fn run<L: Lanes>(self) {
        // Whole numbers, so that it makes no difference whether a product and a sum are fused.
        let rows: [[f32; MAX_LANES]; 4] =
            std::array::from_fn(|row| std::array::from_fn(|lane| (1 + (row * MAX_LANES + lane) * 37 % 101) as f32));
        let ([a, b, c, d], registers) = (rows, rows.map(|row| L::load(&row)));
        let [wide_a, wide_b, wide_c, wide_d] = registers;

        assert_lanes(L::splat(3.0), |_| 3.0);
        assert_lanes(L::from_quads(|first| Vec4::from_slice(&a[first..])), |lane| a[lane]);
        assert_lanes(wide_a + wide_b, |lane| a[lane] + b[lane]);
        assert_lanes(wide_a - wide_b, |lane| a[lane] - b[lane]);
        assert_lanes(wide_a * wide_b, |lane| a[lane] * b[lane]);
        assert_lanes(wide_a / wide_b, |lane| a[lane] / b[lane]);
        assert_lanes(wide_a.mul_add(wide_b, wide_c), |lane| a[lane] * b[lane] + c[lane]);
        assert_lanes(wide_a.mul_sub(wide_b, wide_c), |lane| a[lane] * b[lane] - c[lane]);
        assert_lanes(wide_a.neg_mul_add(wide_b, wide_c), |lane| c[lane] - a[lane] * b[lane]);
        assert_lanes(wide_a.sqrt(), |lane| a[lane].sqrt());
        assert_lanes(wide_a.min(wide_b), |lane| a[lane].min(b[lane]));
        let selected = |lane: usize| if a[lane] < b[lane] { c[lane] } else { d[lane] };
        assert_lanes(wide_a.select_less(wide_b, wide_c, wide_d), selected);
        assert_lanes(L::splat(f32::NAN).select_less(wide_b, wide_c, wide_d), |lane| d[lane]);

        for (index, column) in L::transpose(registers).into_iter().enumerate() {
            assert_lanes(column, |lane| rows[lane % 4][lane / 4 * 4 + index]);
        }
        for (index, broadcast) in wide_a.broadcast_in_quads().into_iter().enumerate() {
            assert_lanes(broadcast, |lane| a[lane / 4 * 4 + index]);
        }
        let in_turns: Vec<f32> = a.chunks(4).zip(b.chunks(4)).flat_map(|(a, b)| [a, b].concat()).collect();
        for (half, zipped) in wide_a.zip_quads(wide_b).into_iter().enumerate() {
            assert_lanes(zipped, |lane| in_turns[half * L::WIDTH + lane]);
        }

        assert!(L::zeroed().all_less(wide_a));
        for lane in 0..L::WIDTH {
            let mut one_equal = [0.0; MAX_LANES];
            one_equal[lane] = a[lane];
            assert!(!L::load(&one_equal).all_less(wide_a), "lane {lane} of {}", L::WIDTH);

            let error = wide_a.recip_sqrt().quad(lane / 4 * 4)[lane % 4] * a[lane].sqrt() - 1.0;
            assert!(error.abs() <= 4.0 * f32::EPSILON, "lane {lane} of {} is off by {error}", L::WIDTH);
        }
    }
}

#[track_caller]
fn assert_lanes<L: Lanes>(actual: L, expected: impl Fn(usize) -> f32) {
    let expected: Vec<f32> = (0..L::WIDTH).map(expected).collect();
    assert_eq!(bytemuck::cast_slice::<L, f32>(&[actual]), expected);
}

#[test]
fn every_operation_matches_its_definition_at_every_width() {
    for instructions in InstructionSet::all_testable() {
        instructions.run(CheckOperations);
    }
}

#[test]
fn the_narrowest_and_the_widest_lanes_are_tested_on_any_processor() {
    let widths: Vec<usize> = InstructionSet::all_testable().into_iter().map(InstructionSet::width).collect();
    assert!(widths.contains(&4) && widths.contains(&MAX_LANES), "{widths:?}");
}

#[test]
fn a_choice_is_never_widened() {
    assert!(InstructionSet::detect(Simd::Avx2).width() <= 8);
    assert_eq!(InstructionSet::detect(Simd::Portable).width(), 4);
}
