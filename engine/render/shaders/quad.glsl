// Flat rectangles and ellipses. Their edges are smoothed by their distance from each pixel.
// Colours are blended as they are shown, with premultiplied alpha. The styles are in quads.py.
const float TILED = 1.0, SMOOTH = 2.0, SHARP = 3.0, GLYPHS = 4.0;

#ifdef VERTEX
uniform vec3 eye;
uniform mat4 to_clip;
uniform float pixel_size;  // at a distance of one, if the view has perspective

in vec2 vertex;
in vec3 position;
in vec4 rotation, color, uv;
in vec4 outline;  // half width, half height, the corners' radius, the border's width
in float style;

out vec2 own, place;
flat out vec4 ink, shape, region;
flat out vec2 kind_and_pixel;

void main() {
    float pixel = pixel_size * max((to_clip * vec4(position - eye, 1.0)).w, 1e-6);
    // Sprites and upright rectangles get hard edges, so that they tile without seams.
    float askew = abs(rotation.z * rotation.w * (rotation.z * rotation.z - rotation.w * rotation.w));
    bool is_tile = outline.zw == vec2(0.0) && askew < 1e-7 && min(outline.x, outline.y) > pixel;
    own = vertex * (outline.xy + (style < SMOOTH && !is_tile ? pixel : 0.0));
    place = mix(uv.xy, uv.zw, 0.5 + 0.5 * own / max(outline.xy, 1e-12));
    ink = vec4(color.rgb * color.a, color.a);
    shape = is_tile ? outline + vec4(pixel, pixel, 0.0, 0.0) : outline;
    region = vec4(min(uv.xy, uv.zw), max(uv.xy, uv.zw));
    kind_and_pixel = vec2(style, pixel);
    gl_Position = to_clip * vec4(position - eye + turn(rotation, vec3(own, 0.0)), 1.0);
}
#else
uniform sampler2D image;

in vec2 own, place;
flat in vec4 ink, shape, region;
flat in vec2 kind_and_pixel;
out vec4 pixel;

float distance_outside() {
    if (shape.z < 0.0) {
        float radii = length(own / shape.xy);
        return radii * (radii - 1.0) / max(length(own / (shape.xy * shape.xy)), 1e-12) - float(radii == 0.0);
    }
    vec2 beyond = abs(own) - shape.xy + shape.z;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
}

void main() {
    float style = kind_and_pixel.x;
    pixel = ink;
    if (style < SMOOTH) {
        float outside = distance_outside() / kind_and_pixel.y;
        float cover = clamp(0.5 - outside, 0.0, 1.0);
        if (shape.w > 0.0) cover -= clamp(0.5 - outside - shape.w / kind_and_pixel.y, 0.0, 1.0);
        pixel *= cover;
    }
#if TEXTURED
    vec2 size = vec2(textureSize(image, 0));
    vec2 inside = clamp(place, region.xy + 0.5 / size, region.zw - 0.5 / size);  // not the next cell
    if (style == GLYPHS) pixel *= texelFetch(image, ivec2(inside * size), 0).r;
    else if (style == SHARP) pixel *= texelFetch(image, ivec2(inside * size), 0);
    else if (style >= TILED) pixel *= textureGrad(image, style == TILED ? place : inside, dFdx(place), dFdy(place));
#endif
}
#endif
