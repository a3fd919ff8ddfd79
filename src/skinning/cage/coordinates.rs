//! Mean value coordinates of a point with respect to a closed triangle mesh.

use std::f64::consts::TAU;

use glam::DVec3;

use super::surface::Surface;

/// A weight for each of the surface's points. They sum to one, and their weighted sum is `point`.
pub(super) fn mean_value(surface: &Surface, point: DVec3) -> Vec<f64> {
    let mut weights = vec![0.0; surface.points.len()];
    let distances: Vec<f64> = surface.points.iter().map(|corner| corner.distance(point)).collect();
    let nearest = (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0);
    if distances[nearest] > surface.size * 1e-9 {
        accumulate(surface, point, &distances, &mut weights);
    }
    let sum: f64 = weights.iter().sum();
    if sum.is_normal() {
        weights.iter_mut().for_each(|weight| *weight /= sum);
    } else {
        weights.fill(0.0);
        weights[nearest] = 1.0;
    }
    weights
}

/// Projects each triangle onto the unit sphere around `point`, and shares its mean vector among its corners.
fn accumulate(surface: &Surface, point: DVec3, distances: &[f64], weights: &mut [f64]) {
    for triangle in &surface.triangles {
        let rays = triangle.map(|corner| (surface.points[corner] - point) / distances[corner]);
        // Entry i is about the edge opposite corner i.
        let edges = [[1, 2], [2, 0], [0, 1]];
        let crosses = edges.map(|[a, b]| rays[a].cross(rays[b]));
        let angles = [0, 1, 2].map(|i| crosses[i].length().atan2(rays[edges[i][0]].dot(rays[edges[i][1]])));
        let volume = rays[0].dot(crosses[0]);

        if volume.abs() > 1e-9 {
            let mean: DVec3 = (0..3).map(|i| crosses[i].normalize() * angles[i]).sum();
            for (i, &corner) in triangle.iter().enumerate() {
                weights[corner] += crosses[i].dot(mean) / (volume * distances[corner]);
            }
        } else if TAU - angles.iter().sum::<f64>() < 1e-7 {
            // The point is on this triangle, where the coordinates are the barycentric ones.
            weights.fill(0.0);
            for (i, [a, b]) in edges.into_iter().enumerate() {
                weights[triangle[i]] = crosses[i].length() * distances[triangle[a]] * distances[triangle[b]];
            }
            return;
        }
        // Otherwise the point is in the triangle's plane but outside it, and sees it edge on.
    }
}
