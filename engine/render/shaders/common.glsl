// Light is added up in linear space. Colours arrive, and pixels leave, with sRGB's gamma.
const float GAMMA = 2.2;

vec3 to_linear(vec3 color) { return pow(color, vec3(GAMMA)); }
vec3 to_screen(vec3 color) { return pow(color, vec3(1.0 / GAMMA)); }

vec3 turn(vec4 q, vec3 v) {
    vec3 twice = 2.0 * cross(q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

// A vertex of a unit shape, given the shape's half extents. A capsule is a sphere whose two halves
// are pulled apart: `vertex.w` is 1 in the upper half and -1 in the lower.
vec3 shaped(vec4 vertex, vec3 half_size) {
    if (vertex.w == 0.0) return vertex.xyz * half_size;
    float radius = min(half_size.y, max(half_size.x, half_size.z));
    vec3 point = vertex.xyz * vec3(half_size.x, radius, half_size.z);
    return point + vec3(0.0, vertex.w * (half_size.y - radius), 0.0);
}

#if defined(VERTEX) && defined(MODEL)
#if MODEL
uniform vec3 centre;  // of the model, where its instance stands
#if SKINNED
uniform sampler2D palette;  // three rows of a matrix for each joint
in vec4 joints;
in vec4 weights;
#endif

// From a vertex to the instance's space, as the rows of a matrix.
mat3x4 skin(float first_joint) {
#if SKINNED
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        int joint = int(first_joint + joints[i]);
        ivec2 at = ivec2(3 * (joint % PALETTE_WIDTH), joint / PALETTE_WIDTH);
        for (int row = 0; row < 3; row++)
            rows[row] += weights[i] * texelFetch(palette, at + ivec2(row, 0), 0);
    }
#else
    mat3x4 rows = mat3x4(1.0);
#endif
    for (int row = 0; row < 3; row++) rows[row].w -= centre[row];
    return rows;
}
#endif
#endif
