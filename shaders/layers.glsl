// Transparent surfaces go into three layers for each pixel: the nearest, the second nearest, and all behind those.
// A layer is the sum of its surfaces' optical depths, in A, and of their colours weighted by those. A sum has no
// order, and is exact for a single surface.

const int LAYERS = 3;
// What cannot be seen must not take a layer.
const float MIN_COVERAGE = 0.002;

float optical_depth(float alpha) {
    return -log(1.0 - min(alpha, 0.9995));
}

// Whether a fragment's depth is that which a peeling pass kept, or nearer.
bool reaches(float depth, sampler2D peeled) {
    return depth >= texelFetch(peeled, ivec2(gl_FragCoord.xy), 0).r * (1.0 - 3e-7);
}
