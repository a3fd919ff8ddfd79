#version 450
// Lights what the G-buffer pass left of a blended surface, and lays it over the picture.

#include "common.glsl"
#include "fragment.glsl"
#include "shade.glsl"

layout(binding = SLOT_GBUFFER) uniform usampler2D gbuffer;
layout(location = 0) out vec4 result;

void main() {
    float alpha;
    Surface surface = fragment_surface(alpha);
    bool under_overlay = kind_of(texelFetch(gbuffer, ivec2(gl_FragCoord.xy), 0)) == KIND_OVERLAY;
    if (alpha <= 0.0 || alpha >= material.cutoff || under_overlay) discard;
    vec3 shaded = HAS(UNLIT) ? surface.albedo : tone_map(shade(surface, from_eye));
    result = vec4(to_srgb(shaded), 1) * alpha;
}
