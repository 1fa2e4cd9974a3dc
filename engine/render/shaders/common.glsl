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
