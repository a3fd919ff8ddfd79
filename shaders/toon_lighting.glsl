// The light of the environment and the sun on an MToon surface.

// Equalisation evens out ambient occlusion too, which shows form as much as a light's direction does.
vec3 toon_ambient_light(Surface s, vec4 occlusion) {
    vec3 even = 0.5 * (irradiance(vec3(0, 1, 0)) + irradiance(vec3(0, -1, 0)));
    vec3 own = irradiance(s.normal) * clamp(1.0 - occlusion.w, 0.0, 1.0);
    return (s.albedo + s.toon.rim) * mix(own, even, s.toon.gi_equalization);
}

// A shadow counts as facing away from the sun. So its edge is as hard as the material's, and a face whose shift
// keeps it always lit takes none.
vec3 toon_sunlight(Surface s, vec3 position) {
    float cosine = dot(s.normal, globals.to_sun);
    if (HAS(SHADOWS)) {
        // A shift carries the light round to where the body shadows itself, so that part looks from beyond the body.
        vec3 past_body = globals.to_sun * (0.3 * globals.model_size * max(0.15 - cosine, 0.0));
        cosine = mix(-1.0, cosine, sun_visibility(position + past_body, s.normal));
    }
    return globals.sun_color * toon_reflectance(s.toon, s.albedo, cosine);
}

// PBR Neutral takes off the 4% that a dielectric reflects. MToon reflects none, so this adds what will be taken.
vec3 with_neutral_toe(vec3 light) {
    if (HAS(ACES)) return light;
    float least = clamp(min(min(light.r, light.g), light.b) * globals.exposure, 0.0, 0.04);
    return light + (0.4 * sqrt(least) - least) / globals.exposure;
}
