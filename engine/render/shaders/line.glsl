// Unlit lines, for the debug view.
#ifdef VERTEX
const float LIFT = 0.004;  // of its distance, by which a line stands before the surface it lies in
const float FLAT_LIFT = 1e-5;  // the same without perspective, as a part of the view's depth

uniform vec3 eye;
uniform mat4 to_clip;
uniform float opacity;

in vec4 vertex;
in vec3 position;
in vec4 rotation;
in vec3 half_size;
in vec4 color;

flat out vec4 ink;

void main() {
    ink = vec4(color.rgb, color.a * opacity);
    vec3 from_eye = position - eye + turn(rotation, shaped(vertex, half_size));
    bool has_perspective = to_clip[3][3] == 0.0;
    gl_Position = to_clip * vec4(from_eye * (has_perspective ? 1.0 - LIFT : 1.0), 1.0);
    gl_Position.z -= has_perspective ? 0.0 : FLAT_LIFT;
}
#else
flat in vec4 ink;
out vec4 pixel;

void main() { pixel = ink; }
#endif
