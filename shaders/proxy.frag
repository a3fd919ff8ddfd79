#version 450
// As gbuffer.frag, with only what proxy.vert writes.

#define PROXY
#include "common.glsl"
#include "fragment.glsl"

layout(location = 0) out uvec4 gbuffer;

void main() {
    gbuffer = pack_surface(fragment_surface());
    if (HAS(CUTOUT | ONE_SIDED_MIRROR) && fragment_alpha() < material.cutoff) discard;
}
