#version 450
// Writes a plain opaque surface to the G-buffer.

#include "common.glsl"
#include "fragment.glsl"

layout(location = 0) out uvec4 gbuffer;

void main() {
    gbuffer = pack_surface(fragment_surface());
    if (HAS(CUTOUT | ONE_SIDED_MIRROR) && fragment_alpha() < material.cutoff) discard;
}
