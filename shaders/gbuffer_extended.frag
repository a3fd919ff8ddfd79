#version 450
// As gbuffer.frag, for a surface that needs the second texel.

#include "common.glsl"
#include "fragment.glsl"

layout(location = 0) out uvec4 gbuffer;
layout(location = 1) out uvec4 extension;

void main() {
    Surface surface = fragment_surface();
    gbuffer = pack_surface(surface);
    extension = pack_extension(surface);
    if (HAS(CUTOUT | ONE_SIDED_MIRROR) && fragment_alpha() < material.cutoff) discard;
}
