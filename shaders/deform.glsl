// Morphs and skins one vertex of one instance. src/skinning does the same on the CPU.

#include "draw.glsl"
#include "octahedral.glsl"

TABLE(SLOT_BONES, bones);
// For each vertex, four influences of a 16-bit slot and a 16-bit weight; then those of longer lists.
TABLE(SLOT_INFLUENCES, influences);
// Each slot's node; then position and normal deltas of the morph targets, with tangent deltas as halves in their W.
TABLE(SLOT_MODEL, model);
// Centres of rotation, or cage coordinates.
TABLE(SLOT_PRECOMPUTED, precomputed);

struct Vertex {
    uint index;
    vec3 position;
    uint source; // its index in the full model, of which this may be a simpler copy
    vec3 normal;
    float dual_quaternion_weight;
    uint more_influences;
    vec3 tangent;
};

struct Deformed {
    vec3 position;
    vec3 normal;
    float handedness;
    vec3 tangent;
    float scale;
};

// Walks a vertex's influences, heaviest first. The list ends when its weights are used up.
struct InfluenceIterator {
    uvec4 four;
    uint more;
    uint weight_left;
};

InfluenceIterator influences_of(Vertex vertex) {
    return InfluenceIterator(FETCH(influences, vertex.index), vertex.more_influences, FULL_WEIGHT);
}

float next_influence(inout InfluenceIterator iterator, out uint slot) {
    if (HAS(MANY_INFLUENCES) && iterator.four.x == 0) iterator.four = FETCH(influences, iterator.more++);
    uint weight = iterator.four.x & FULL_WEIGHT;
    slot = iterator.four.x >> 16;
    iterator.four = uvec4(iterator.four.yzw, 0);
    iterator.weight_left -= weight;
    return float(weight) * (1.0 / float(FULL_WEIGHT));
}

// Three texels as the columns of a mat3x4, which are the rows of a transform: vec4(p, 1) * rows.
mat3x4 rows_at(uint texel) {
    return mat3x4(FETCH_FLOATS(bones, texel), FETCH_FLOATS(bones, texel + 1), FETCH_FLOATS(bones, texel + 2));
}

mat3x4 blend_linear(Vertex vertex, uint base) {
    const uint stride = VARIANT == LINEAR ? LINEAR_BONE : DECOMPOSED_BONE;
    mat3x4 sum = mat3x4(0);
    InfluenceIterator iterator = influences_of(vertex);
    do {
        uint slot;
        float weight = next_influence(iterator, slot);
        sum += weight * rows_at(base + slot * stride);
    } while (iterator.weight_left > 0);
    return sum;
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The blended stretch, and then the blended rigid motion.
mat3x4 blend_dual_quaternions(Vertex vertex, uint base) {
    vec4 real = vec4(0), dual = vec4(0);
    mat3 stretch = mat3(0);
    InfluenceIterator iterator = influences_of(vertex);
    vec4 heaviest = FETCH_FLOATS(bones, base + (iterator.four.x >> 16) * DECOMPOSED_BONE + 3);
    do {
        uint slot;
        float weight = next_influence(iterator, slot);
        uint texel = base + slot * DECOMPOSED_BONE + 3;
        vec4 rotation = FETCH_FLOATS(bones, texel);
        float aligned = dot(rotation, heaviest) < 0.0 ? -weight : weight;
        real += aligned * rotation;
        dual += aligned * FETCH_FLOATS(bones, texel + 1);
        stretch += weight * mat3(rows_at(texel + 2));
    } while (iterator.weight_left > 0);

    float scale = inversesqrt(dot(real, real));
    real *= scale;
    dual *= scale;
    vec3 translation = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    return transpose(mat4x3(rotate(real, stretch[0]), rotate(real, stretch[1]), rotate(real, stretch[2]), translation));
}

// An instance lists only its active targets: first vertex, vertex count, first delta and weight.
void morph(inout Vertex vertex, uint instance) {
    uint list = draw.morph_base + instance * draw.morph_stride;
    for (uvec4 target = FETCH(bones, list); target.y > 0; target = FETCH(bones, ++list)) {
        uint entry = vertex.source - target.x;
        if (entry < target.y) {
            float weight = uintBitsToFloat(target.w);
            uvec4 position = FETCH(model, target.z + 2 * entry), normal = FETCH(model, target.z + 2 * entry + 1);
            vertex.position += weight * uintBitsToFloat(position.xyz);
            vertex.normal += weight * uintBitsToFloat(normal.xyz);
            if (HAS(TANGENTS)) vertex.tangent += weight * vec3(unpackHalf2x16(position.w), unpackHalf2x16(normal.w).x);
        }
    }
}

// The normal goes by the cofactors, which suit any scale, and exist where the inverse does not.
Deformed with_frame(vec3 position, Vertex vertex, mat3 rows) {
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(cofactors[0], rows[0]) < 0.0 ? -1.0 : 1.0;
    vec3 normal = unit_or(vertex.normal * cofactors * handedness, vertex.normal);
    vec3 tangent = HAS(TANGENTS) ? unit_or(vertex.tangent * rows, vertex.tangent) : vec3(0);
    float scale = HAS(TRANSMISSION) ? sqrt((dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2])) / 3.0) : 1.0;
    return Deformed(position, normal, handedness, tangent, scale);
}

// Each coordinate holds a weight's gradient and the weight. Offsets from one corner keep their
// precision far from the origin.
Deformed follow_cage(Vertex vertex, uint base) {
    vec3 first = FETCH_FLOATS(bones, base).xyz, position = first;
    mat3 rows = mat3(0);
    for (uint corner = 1; corner < draw.cage_corners; corner++) {
        vec3 offset = FETCH_FLOATS(bones, base + corner).xyz - first;
        vec4 coordinate = FETCH_FLOATS(precomputed, vertex.source * draw.cage_corners + corner);
        position += offset * coordinate.w;
        rows += outerProduct(coordinate.xyz, offset);
    }
    return with_frame(position, vertex, rows);
}

Deformed deform(Vertex vertex, uint instance) {
    uint base = draw.bone_base + instance * draw.bone_stride;
    if (VARIANT == DEFORMED) {
        vec4 position = FETCH_FLOATS(bones, base + 2 * vertex.source);
        // The position's W is the handedness times the scale, and the normal's is the tangent.
        uvec4 normal = FETCH(bones, base + 2 * vertex.source + 1);
        return Deformed(position.xyz, uintBitsToFloat(normal.xyz), sign(position.w), unpack_direction(normal.w), abs(position.w));
    }
    if (VARIANT == CAGE) return follow_cage(vertex, base);
    if (HAS(MORPHS)) morph(vertex, instance);

    mat3x4 rows = VARIANT == DUAL_QUATERNION ? blend_dual_quaternions(vertex, base) : blend_linear(vertex, base);
    vec3 position = vec4(vertex.position, 1) * rows;
    if (VARIANT == MIXED) {
        rows += (blend_dual_quaternions(vertex, base) - rows) * vertex.dual_quaternion_weight;
        position = vec4(vertex.position, 1) * rows;
    } else if (VARIANT == CENTRES) {
        vec3 centre = FETCH_FLOATS(precomputed, vertex.source).xyz;
        position = vec4(centre, 1) * rows;
        rows = blend_dual_quaternions(vertex, base);
        position += (vertex.position - centre) * mat3(rows);
    }
    return with_frame(position, vertex, mat3(rows));
}
