// Lights a blended surface that is too small to sort, and adds it to the last layer.

#include "common.glsl"
#include "tone_map.glsl"
#include "fragment.glsl"
#include "shade.glsl"
#include "layers.glsl"

layout(location = 0) out vec4 last_layer;

void main() {
    float coverage = transparent_coverage();
    Surface surface = fragment_surface();
    if (coverage < MIN_COVERAGE) discard;

    vec3 from_eye = fragment_from_eye();
    vec3 color = exposed(shade(surface, albedos_of(surface, to_eye_from(from_eye)), from_eye));
    last_layer = vec4(color, 1) * optical_depth(coverage);
}
