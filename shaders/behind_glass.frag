#version 450
// Copies the lit opaque scene for glass to show, without what stands in front of the glass.

#include "constants.glsl"

layout(binding = SLOT_IMAGES) uniform sampler2D opaque_scene;
layout(binding = SLOT_IMAGES + 1) uniform sampler2D opaque_depth;
layout(binding = SLOT_IMAGES + 2) uniform sampler2D first_depth;
layout(location = 0) out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float transparent = texelFetch(first_depth, pixel, 0).r;
    bool is_in_front = transparent > 0.0 && texelFetch(opaque_depth, pixel, 0).r > transparent;
    result = is_in_front ? vec4(0) : texelFetch(opaque_scene, pixel, 0);
}
