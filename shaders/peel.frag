#version 450
// Finds the depth of the nearest transparent surface, or of the nearest behind that.

#include "common.glsl"
#include "fragment.glsl"
#include "layers.glsl"

layout(binding = SLOT_IMAGES) uniform sampler2D first_depth;

void main() {
    if (transparent_coverage() < MIN_COVERAGE || HAS(SECOND_LAYER) && reaches(gl_FragCoord.z, first_depth)) discard;
}
