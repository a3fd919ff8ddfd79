// Colour scales for skin weights.

// Hues a golden angle apart, so that neighbouring numbers differ most.
vec3 distinct_color(uint number) {
    vec3 rgb = clamp(abs(fract(float(number % 4096) * 0.381966 + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return 0.03 + 0.8 * rgb * rgb;
}

// Blue at 0, through green, to red at 1.
vec3 heat(float value) {
    vec3 rgb = clamp(vec3(4.0 * value - 2.0, 2.0 - abs(4.0 * value - 2.0), 2.0 - 4.0 * value), 0.0, 1.0);
    return 0.01 + 0.8 * rgb * rgb * min(1.0, 0.5 + 4.0 * value);
}
