// What shows through glass: the lit opaque scene, bent by a volume and blurred by roughness.

// From behind_glass.frag, with mip levels.
layout(binding = SLOT_IMAGES + 2) uniform sampler2D behind_glass;

struct Refraction {
    vec3 color;
    // The share of each channel that the volume lets through.
    vec3 transmittance;
    // 1 where `color` is the scene straight behind, and 0 where it is blurred or from elsewhere.
    float straightness;
};

// Four taps hide the squares of a coarse mip level.
vec4 blurred_scene(vec2 uv, float texels) {
    vec2 offset = 0.35 * texels / vec2(textureSize(behind_glass, 0));
    float level = log2(max(0.7 * texels, 1.0));
    return 0.25 * (textureLod(behind_glass, uv + offset, level) + textureLod(behind_glass, uv - offset, level)
                 + textureLod(behind_glass, uv + vec2(offset.x, -offset.y), level)
                 + textureLod(behind_glass, uv - vec2(offset.x, -offset.y), level));
}

// `thickness` is in metres, and 0 for a thin wall, which bends nothing.
Refraction refraction_at(Surface s, vec3 from_eye, float thickness) {
    vec3 to_eye = to_eye_from(from_eye);
    vec3 direction = thickness > 0.0 ? unit_or(refract(-to_eye, s.normal, material.inverse_ior), -to_eye) : -to_eye;
    vec3 exit = (from_eye + direction * thickness) * world_from_view();
    vec2 size = vec2(textureSize(behind_glass, 0)), half_size = globals.half_size * max(spread_at(exit.z), 1e-20);
    vec2 uv = exit.xy / half_size * 0.5 + 0.5;

    // An index of 1 bends nothing, however rough the surface. What lies behind is taken to be near.
    float alpha = s.roughness * s.roughness * min(3.0 * (1.0 - material.inverse_ior), 1.0);
    float blur = alpha * 0.25 * globals.model_size / half_size.y * 0.5 * size.y;
    vec4 scene = blurred_scene(uv, blur);
    // With a background, only what stood in front leaves a hole. Its rim fills it, or else the view straight through.
    if (globals.background_alpha > 0.0) {
        scene += 0.02 * textureLod(behind_glass, gl_FragCoord.xy / size, 0.0) * (1.0 - scene.a);
        scene /= max(scene.a, 1e-4);
    }
    vec3 color = scene.rgb + (1.0 - scene.a) * exposed(radiance(direction, sqrt(alpha)));
    float strayed = (blur + length(uv * size - gl_FragCoord.xy)) / size.y;
    return Refraction(color, exp(-material.absorption * thickness), scene.a * (1.0 - smoothstep(0.005, 0.05, strayed)));
}
