// Writes an opaque surface to the G-buffer.

#include "common.glsl"
#include "fragment.glsl"

layout(location = 0) out uvec4 gbuffer;
#ifdef SECOND_TEXEL
layout(location = 1) out uvec4 extension;
#endif

void main() {
    Surface surface = fragment_surface();
    gbuffer = pack_surface(surface);
#ifdef SECOND_TEXEL
    extension = pack_extension(surface);
#endif
    if (HAS(CUTOUT | ONE_SIDED_MIRROR) && fragment_alpha() < material.cutoff) discard;
}
