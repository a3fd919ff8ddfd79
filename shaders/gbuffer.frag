#version 450
// Writes an opaque surface to the G-buffer.

#include "common.glsl"
#include "fragment.glsl"

layout(location = 0) out uvec4 gbuffer;

void main() {
    float alpha;
    gbuffer = pack_surface(fragment_surface(alpha));
    if (HAS(CUTOUT) && alpha < material.cutoff) discard;
    if (HAS(ONE_SIDED_MIRROR) && alpha == -1.0) discard;
}
