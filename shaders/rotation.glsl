// Conversion between quaternions and matrices, and polar decomposition.
// nearest_rotation follows polar_decompose in src/math.

mat3 matrix_of(vec4 q) {
    mat3 skew = mat3(0, q.z, -q.y, -q.z, 0, q.x, q.y, -q.x, 0);
    return mat3(q.w * q.w - dot(q.xyz, q.xyz)) + 2.0 * (outerProduct(q.xyz, q.xyz) + q.w * skew);
}

// Each column of the 4x4 matrix below is the quaternion times one of its own components. The longest is the most precise.
vec4 quaternion_of(mat3 m) {
    vec3 diagonal = vec3(m[0][0], m[1][1], m[2][2]), axis = vec3(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]);
    float trace = diagonal.x + diagonal.y + diagonal.z;
    mat3 products = m + transpose(m) + mat3(1.0 - trace);
    vec4 best = vec4(axis, 1.0 + trace);
    float best_square = best.w;
    for (int i = 0; i < 3; i++) {
        if (products[i][i] > best_square) {
            best_square = products[i][i];
            best = vec4(products[i], axis[i]);
        }
    }
    return normalize(best);
}

float norm_of(mat3 m) {
    return sqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2]));
}

mat3 polar_rotation(mat3 basis) {
    for (int round = 0; round < 12; round++) {
        mat3 dual = mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
        mat3 a = basis * (0.8660254 / norm_of(basis)), b = dual * (0.8660254 / norm_of(dual));
        basis = a + b;
        if (norm_of(a - b) < 1e-4) break;
    }
    return basis;
}

// Follows the axes that a singular matrix has left.
mat3 rotation_of_flat(mat3 basis) {
    vec3 squares = vec3(dot(basis[0], basis[0]), dot(basis[1], basis[1]), dot(basis[2], basis[2]));
    int longest = squares.x >= max(squares.y, squares.z) ? 0 : squares.y >= squares.z ? 1 : 2;
    if (squares[longest] == 0.0) return mat3(1);
    int middle = longest == 0 ? 1 : 0, shortest = 3 - longest - middle;
    if (squares[shortest] > squares[middle]) middle = shortest;
    shortest = 3 - longest - middle;
    vec3 first = normalize(basis[longest]), across = basis[middle] - first * dot(basis[middle], first);
    float side = first.z < 0.0 ? -1.0 : 1.0, lean = -first.y / (side + first.z);
    basis[longest] = first;
    basis[middle] = length(across) > 1e-6 ? normalize(across) : vec3(first.x * lean, side + first.y * lean, -first.y);
    basis[shortest] = cross(basis[(shortest + 1) % 3], basis[(shortest + 2) % 3]);
    return basis;
}

// A mirror goes to the X axis of what is left, so that joints mirrored together blend like others.
vec4 nearest_rotation(mat3 matrix) {
    vec3 largest = max(max(abs(matrix[0]), abs(matrix[1])), abs(matrix[2]));
    mat3 basis = matrix / max(max(largest.x, largest.y), max(largest.z, 1e-30));
    if (determinant(basis) < -1e-6) basis[0] = -basis[0];
    return quaternion_of(determinant(basis) > 1e-6 ? polar_rotation(basis) : rotation_of_flat(basis));
}
