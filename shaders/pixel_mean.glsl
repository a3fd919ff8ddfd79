// A camera sums a pixel's light before its response curve, so a thin highlight keeps its energy.

// A pixel's four samples are one quad of fragments, whose derivatives give their sum. All four must get here.
vec4 quad_sum(vec4 value) {
    vec2 toward = 1.0 - 2.0 * vec2(ivec2(gl_FragCoord.xy) & 1);
    value += value + dFdxFine(value) * toward.x;
    return value + value + dFdyFine(value) * toward.y;
}

// The mean light of those samples that show any, and not a colour of the display's. So outlines are still smoothed
// after tone mapping. The very brightest count for less, or their edges would have steps.
vec3 pixel_mean(vec3 light, bool is_light) {
    if (!HAS(SUPERSAMPLED)) return light;
    // Where clipping splits the full-screen triangle there are helper invocations, for which some drivers read no buffers.
    vec4 sum = quad_sum(is_light && !gl_HelperInvocation ? vec4(light, 1) / (1.0 + largest(light) / 32.0) : vec4(0));
    return is_light ? max(sum.rgb, 0.0) / sum.a : light;
}
