//! The G-buffer views and skinning methods that can be chosen, with their names and their order.

use crate::render::{View, Weights};
use crate::scene::Scene;
use crate::skinning::{Method, Technique};

pub const VIEWS: [(View, &str); 4] =
    [(View::Shaded, "Shaded"), (View::Albedo, "Albedo"), (View::Normal, "Normal"), (View::Depth, "Depth")];
pub const METHODS: [Method; 4] = [Method::Auto, Method::Linear, Method::DualQuaternion, Method::CentresOfRotation];

pub fn next_view(current: View) -> (View, &'static str) {
    let index = VIEWS.iter().position(|&(view, _)| view == current).unwrap_or(0);
    VIEWS[(index + 1) % VIEWS.len()]
}

pub fn method_name(method: Method) -> &'static str {
    match method {
        Method::Auto => "As the file asks",
        Method::Linear => "Linear blending",
        Method::DualQuaternion => "Dual quaternions",
        Method::CentresOfRotation => "Centres of rotation",
    }
}

pub fn next_method(current: Method, scene: &Scene) -> Method {
    let all_linear = scene.actors.iter().all(|actor| matches!(actor.deformer().technique(), Technique::Linear));
    match current {
        // Where the files ask for nothing else, `auto` already is linear blending.
        Method::Auto if !all_linear => Method::Linear,
        Method::Auto | Method::Linear => Method::DualQuaternion,
        Method::DualQuaternion => Method::CentresOfRotation,
        Method::CentresOfRotation => Method::Auto,
    }
}

pub fn toggle_weights(weights: &mut Weights) {
    *weights = if *weights == Weights::Hidden { Weights::Selected } else { Weights::Hidden };
}
