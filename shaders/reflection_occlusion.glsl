// Whether a reflected ray meets a surface of the depth buffer. The cone of ambient occlusion is too coarse for that.

const int REFLECTION_STEPS = 8;

// `spread` is the tangent of the lobe's angular radius.
float traced_visibility(vec3 from_eye, vec3 normal, vec3 direction, float spread) {
    vec3 origin = from_eye * world_from_view(), ray = direction * world_from_view(), up = normal * world_from_view();
    // A ray from a mapped or a smooth normal can dip below its own face, which must not stop it.
    vec3 face_up = fetch_occlusion(ivec2(gl_FragCoord.xy) >> 1).face_normal * world_from_view();
    vec2 size = 0.5 * globals.gbuffer_size;
    float texel = 2.0 * globals.half_size.y * spread_at(origin.z) / size.y, radius = 0.5 * occlusion_radius();
    // Steps grow by one factor from a texel to the radius. The four samples of a pixel take turns between them.
    ivec2 quarter = ivec2(gl_FragCoord.xy) & 1;
    float growth = pow(max(radius / texel, 2.0), 1.0 / float(REFLECTION_STEPS));
    float distance = texel * pow(growth, HAS(SUPERSAMPLED) ? 0.25 * float(quarter.x + 2 * quarter.y) : 0.5), occlusion = 0.0;
    for (int step = 0; step < REFLECTION_STEPS; step++, distance *= growth) {
        vec3 point = origin + ray * distance;
        vec2 screen = point.xy / (globals.half_size * max(spread_at(point.z), 1e-20));
        vec2 at = floor((clamp(screen, -1.0, 1.0) * 0.5 + 0.5) * size + 0.25);
        OcclusionTexel surface = fetch_occlusion(ivec2(at));
        float depth = surface.depth;
        vec3 offset = in_view((at + 0.25) / size * 2.0 - 1.0, depth) - origin;
        float behind = point.z - depth, width = spread * distance + 0.5 * texel;
        // A surface is thin, but for the depth that one step crosses.
        float thickness = distance * abs(ray.z) * (1.0 - 1.0 / growth) + min(0.5 * distance, 0.04 * radius) + texel;
        float hit = smoothstep(-width, width, behind) * (1.0 - smoothstep(thickness, 1.5 * thickness, behind));
        bool rises = min(dot(offset, up), dot(offset, face_up)) > 0.1 * length(offset) + 0.25 * texel;
        bool counts = rises && !surface.is_ground && max(abs(screen.x), abs(screen.y)) < 1.0;
        // The further a ray goes, the less the depth buffer knows of what it passes behind.
        if (counts) occlusion = max(occlusion, hit * (1.0 - smoothstep(0.0, radius, distance)));
    }
    return 1.0 - occlusion;
}
