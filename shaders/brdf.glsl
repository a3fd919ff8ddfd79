// How a surface reflects light from one direction: glTF's metallic-roughness model, with its specular, sheen and
// clearcoat layers. Light is scaled so that a white surface facing a light of 1 shows as 1.

// What stays the same from one light to the next.
struct Brdf {
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 f0;
    float f90;
    float alpha;
    vec3 sheen;
    float sheen_alpha;
    float clearcoat;
    float clearcoat_alpha;
    vec3 clearcoat_normal;
    bool is_toon;
    Toon toon;
};

// A smoother surface would show a light as less than a pixel.
const float MIN_ROUGHNESS = 0.08;

float squared(float x) {
    return x * x;
}

float schlick(float cosine) {
    float grazing = 1.0 - cosine;
    return squared(squared(grazing)) * grazing;
}

Brdf brdf_of(Surface s, vec3 to_eye) {
    vec3 f0 = s.reflectance * s.specular;
    float entering = 1.0 - largest(f0);
    return Brdf(
        s.normal, to_eye, s.albedo * (entering * (1.0 - s.metallic) * (1.0 - s.transmission)),
        mix(f0, s.albedo, s.metallic), mix(s.specular, 1.0, s.metallic), squared(max(s.roughness, MIN_ROUGHNESS)),
        s.sheen, squared(max(s.sheen_roughness, MIN_ROUGHNESS)),
        s.clearcoat, squared(max(s.clearcoat_roughness, MIN_ROUGHNESS)), s.clearcoat_normal, s.is_toon, s.toon);
}

// GGX, with Kelemen's visibility term widened by roughness. The arguments are squares of cosines.
float ggx(float alpha, float nh_square, float lh_square) {
    float alpha_square = alpha * alpha, spread = nh_square * (alpha_square - 1.0) + 1.0;
    return alpha_square / (spread * spread * (4.0 * lh_square * (1.0 - alpha) + 4.0 * alpha));
}

// The Charlie distribution of Estevez and Kulla, with Neubelt's visibility term.
float charlie(float alpha, float nh_square, float nl, float nv) {
    float distribution = (1.0 + 0.5 / alpha) * pow(max(1.0 - nh_square, 1e-6), 0.5 / alpha);
    return distribution / max(4.0 * (nl + nv - nl * nv), 1e-3);
}

// Times the cosine of the light.
vec3 evaluate_brdf(Brdf brdf, vec3 to_light) {
    if (HAS(TOON) && brdf.is_toon) return toon_reflectance(brdf.toon, brdf.diffuse, dot(brdf.normal, to_light));
    float nl = max(dot(brdf.normal, to_light), 0.0);
    vec3 sum = to_light + brdf.to_eye;
    float sum_square = max(dot(sum, sum), 1e-6), lh_square = 0.25 * sum_square, grazing = schlick(sqrt(lh_square));
    float nh_square = squared(dot(brdf.normal, sum)) / sum_square;
    vec3 color = brdf.diffuse + mix(brdf.f0, vec3(brdf.f90), grazing) * ggx(brdf.alpha, nh_square, lh_square);
    if (HAS(SHEEN)) color += brdf.sheen * charlie(brdf.sheen_alpha, nh_square, nl, max(dot(brdf.normal, brdf.to_eye), 0.0));
    if (!HAS(CLEARCOAT)) return color * nl;

    float lobe = ggx(brdf.clearcoat_alpha, squared(dot(brdf.clearcoat_normal, sum)) / sum_square, lh_square);
    return color * nl + brdf.clearcoat * mix(0.04, 1.0, grazing) * lobe * max(dot(brdf.clearcoat_normal, to_light), 0.0);
}
