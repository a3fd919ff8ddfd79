// The sun's shadow, from cascades in an atlas of two by two. Its edge is the softer the farther away its caster is
// (Fernando 2005).

layout(binding = SLOT_SHADOW) uniform sampler2D shadow_map;

// The tangent of the sun's angular radius: that of a soft box, and not of the real one.
const float SUN_RADIUS = 0.06;
const float MAX_PENUMBRA_TEXELS = 20.0;
const int SEARCH_TAPS = 6;
const int FILTER_TAPS = 12;
// The golden angle, by which a spiral covers a disc evenly.
const mat2 SPIRAL_STEP = mat2(-0.737369, 0.675490, -0.675490, -0.737369);

// A point in a cascade.
struct Receiver {
    vec2 texel;
    float depth;
    // How much nearer the sun the surface itself may be, for each texel to the side.
    float slope;
};

// The mean depth by which casters within `radius` texels are nearer the sun; 0 if there are none.
float caster_distance(Receiver receiver, vec2 heading, float radius) {
    float sum = 0.0, count = 0.0;
    for (int tap = 0; tap < SEARCH_TAPS; tap++) {
        float offset = radius * float(tap) / float(SEARCH_TAPS - 1);
        float distance = texelFetch(shadow_map, ivec2(receiver.texel + heading * offset), 0).r - receiver.depth;
        float is_caster = float(distance > receiver.slope * (offset + 1.0));
        sum += is_caster * distance;
        count += is_caster;
        heading = SPIRAL_STEP * heading;
    }
    return sum / max(count, 1.0);
}

float filtered_visibility(Receiver receiver, vec2 heading, float radius, int taps) {
    vec2 uv_per_texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float shadowed = 0.0;
    for (int tap = 0; tap < taps; tap++) {
        float offset = radius * sqrt((float(tap) + 0.5) / float(FILTER_TAPS));
        vec2 texel = receiver.texel + heading * offset - 0.5, between = fract(texel);
        vec4 depths = textureGather(shadow_map, (floor(texel) + 1.0) * uv_per_texel);
        vec4 blocks = vec4(greaterThan(depths, vec4(receiver.depth + receiver.slope * (offset + 1.5))));
        shadowed += mix(mix(blocks.w, blocks.z, between.x), mix(blocks.x, blocks.y, between.x), between.y);
        heading = SPIRAL_STEP * heading;
    }
    return 1.0 - shadowed / float(FILTER_TAPS);
}

// `corner` is the cascade's place in the atlas.
float cascade_visibility(vec4 cascade, vec2 corner, vec3 point, vec3 normal) {
    float texel = cascade.w, cosine = clamp(dot(normal, globals.to_sun), 0.05, 1.0), sine = sqrt(1.0 - cosine * cosine);
    float max_radius = clamp(0.02 * globals.model_size / texel, 1.5, MAX_PENUMBRA_TEXELS);
    // A smooth normal strays from its facet's, most visibly where the light grazes.
    point += mat3(globals.sun_from_world) * normal * (texel * (1.0 + 0.3 * max_radius * sine));
    vec2 in_cascade = clamp((point.xy - cascade.xy) * cascade.z, -0.975, 0.975) * 0.5 + 0.5;
    float slope = (min(sine / cosine, 8.0) + 0.5) * texel / globals.shadow_depth;
    Receiver receiver = Receiver((corner + in_cascade) * float(SHADOW_SIDE), max(point.z, 0.0), slope);

    // The four samples of a pixel turn the spiral a quarter each, so that together they take four times the taps.
    ivec2 quarter = ivec2(gl_FragCoord.xy) & 1;
    vec2 heading = HAS(SUPERSAMPLED) ? (vec2(quarter) - 0.5) * sqrt(2.0) : vec2(1, 0);
    float distance = caster_distance(receiver, heading, max_radius);
    float radius = clamp(distance * globals.shadow_depth * SUN_RADIUS / texel, 1.5, max_radius);
    // Said twice, since older software drivers run both sides of a branch, and newer ones one round of any loop.
    int taps = distance > 0.0 ? FILTER_TAPS : 0;
    return taps > 0 ? filtered_visibility(receiver, heading, radius, taps) : 1.0;
}

// From the finest cascade that holds the point. Near its sides, a pixel's samples go over to the next one by one.
float sun_visibility(vec3 position, vec3 normal) {
    vec3 point = (globals.sun_from_world * vec4(position, 1)).xyz;
    ivec2 quarter = ivec2(gl_FragCoord.xy) & 1;
    float side = HAS(SUPERSAMPLED) ? 0.87 + 0.03 * float(quarter.x + 2 * quarter.y) : 0.96;
    vec4 cascade = vec4(0);
    vec2 corner = vec2(0);
    for (int index = int(MAX_CASCADES) - 1; index >= 0; index--) {
        vec4 own = globals.cascades[index];
        vec2 from_centre = abs(point.xy - own.xy) * own.z;
        bool holds = own.z > 0.0 && max(from_centre.x, from_centre.y) < side;
        cascade = holds ? own : cascade;
        corner = holds ? vec2(index & 1, index >> 1) : corner;
    }
    return cascade.z > 0.0 ? cascade_visibility(cascade, corner, point, normal) : 1.0;
}
