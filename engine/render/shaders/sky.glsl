// The background: one triangle that covers the screen, behind everything else.
#ifdef VERTEX

uniform mat3 to_direction;  // from (x, y, 1) on the screen
in vec2 corner;
out vec3 direction;

void main() {
    direction = to_direction * vec3(corner, 1.0);
    gl_Position = vec4(corner, 1.0, 1.0);
}

#else

uniform vec3 zenith, horizon, ground;
in vec3 direction;
out vec4 pixel;

void main() {
    float height = normalize(direction).y;
    float rest = 1.0 - abs(height);
    vec3 far = height > 0.0 ? zenith : mix(horizon, ground, 0.5);
    pixel = vec4(mix(far, horizon, rest * rest * rest), 1.0);
}

#endif
