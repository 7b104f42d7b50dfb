#version 330
// Skin is a textured mesh. An eyeball is traced inside its socket, through a refracting cornea.
// All in the head model's frame, in cm.
in vec3 v_position, v_normal, v_light;  // v_light: diffuse light, light on an eyeball, how much of the key light arrives
in vec2 v_uv;
in vec4 v_lid;  // above the upper margin, below the lower, along the eye from 0 (inner) to 1, 1 on an eyeball
out vec4 colour;  // alpha: 0.33 skin, 0.67 the eye's white, 1 iris

uniform sampler2D skin;
uniform vec3 camera, iris_colour, sclera_colour, tint;
uniform vec3 ball[2], optical_axis[2], key_direction[2];
uniform vec2 key[2];       // strength, angular size
uniform vec4 eye_state[2]; // the lid's drop, the depth of wrinkles, the shadow of a squint, closure
uniform vec4 iris;         // radius, softness of its edge, darkness of its rim, a phase for its pattern
uniform vec3 crease;       // height above the margin, darkness, width
uniform vec3 bag;          // the same, for the fold under the eye
uniform vec3 tail;         // the shadow past the outer corner: length, darkness; then the lower lashes' shadow
uniform vec4 lash_band;    // lowered lashes, seen end on: width, darkness, where they are thickest, sharpness
uniform vec3 lash_clumps;  // how uneven they are, the length of their thickest part, how much fainter the rest is
uniform vec4 folds;        // of a squeezed eye: height and brightness of one above, and of one below
uniform vec2 hollow;       // the soft shadow all round the opening: reach, darkness
uniform vec3 liner;        // width, darkness above, darkness below
uniform vec4 lid_shadow;   // reach, darkness, darkness of the corners, brightness of the lower rim
uniform vec4 window;       // a bright part of the room, as the cornea mirrors it: middle and half size
uniform float slit_light;  // the share of the light that gets in between lids that nearly meet
uniform vec2 gloss;        // strength, tightness
uniform vec3 sizes;        // radius of the eyeball and the pupil; the window's brightness

const float CORNEA_RADIUS = 0.78, CORNEA_INDEX = 1.376;

float bell(float x) { return exp(-x * x); }

vec3 hit_sphere(vec3 ray, vec3 centre, float radius) {  // or, on a miss, the nearest point
    float along = dot(centre - camera, ray);
    vec3 aside = camera + along * ray - centre;
    return camera + ray * (along - sqrt(max(radius * radius - dot(aside, aside), 0.0)));
}

void main() {
    bool left = v_position.x > 0.0;
    vec3 ray = normalize(v_position - camera);
    vec4 state = left ? eye_state[0] : eye_state[1];
    float above = v_lid.x, below = v_lid.y, along = v_lid.z;
    vec3 lit;
    if (v_lid.w > 0.5) {
        vec3 centre = left ? ball[0] : ball[1], axis = left ? optical_axis[0] : optical_axis[1];
        float limbus = sqrt(sizes.x * sizes.x - iris.x * iris.x);
        vec3 dome = centre + axis * (limbus - sqrt(CORNEA_RADIUS * CORNEA_RADIUS - iris.x * iris.x));
        vec3 on_cornea = hit_sphere(ray, dome, CORNEA_RADIUS), on_ball = hit_sphere(ray, centre, sizes.x);
        bool through = dot(on_cornea - centre, axis) > limbus && distance(on_cornea, dome) < CORNEA_RADIUS + 0.002;
        vec3 point = through ? on_cornea : on_ball;
        vec3 normal = normalize(point - (through ? dome : centre));
        float from_axis = length(cross(point - centre, axis));
        float is_iris = 1.0 - smoothstep(iris.x - iris.y, iris.x + iris.y, from_axis);
        vec3 bent = refract(ray, normal, 1.0 / CORNEA_INDEX), middle = centre + axis * (limbus - 0.07);
        vec3 spot = point + bent * dot(middle - point, axis) / min(dot(bent, axis), -0.05) - middle;
        float radius = length(spot), turn = atan(spot.y, spot.x);
        float fibres = 1.0 + 0.2 * sin(turn * 17.0 + iris.w) + 0.2 * sin(turn * 5.0 + radius * 9.0 + 2.0 * iris.w);
        vec3 inside = iris_colour * fibres * (1.0 - iris.z * smoothstep(0.7, 0.95, from_axis / iris.x));
        inside = mix(vec3(0.004), inside, smoothstep(sizes.y - 0.025, sizes.y + 0.025, radius));
        float corner = smoothstep(0.15, 0.5, abs(along - 0.52));
        vec3 white = sclera_colour * mix(vec3(1.0), vec3(0.9, 0.7, 0.68), corner) * (1.0 - lid_shadow.z * corner);
        white *= 0.85 + 0.25 * dot(normal, key_direction[0]);
        float shade = (1.0 - lid_shadow.y * bell(above / lid_shadow.x)) * (1.0 - 0.3 * bell(below / 0.06));
        shade *= mix(slit_light, 1.0, smoothstep(0.1, 0.75, -above - below));
        vec3 mirrored = reflect(ray, normal);
        vec2 from_window = abs(mirrored.xy - window.xy) / window.zw;
        float glint = sizes.z * is_iris * (1.0 - smoothstep(0.6, 1.2, max(from_window.x, from_window.y)));
        for (int i = 0; i < 2; i++)
            glint += key[i].x * (1.0 - smoothstep(0.6, 1.2, distance(mirrored, key_direction[i]) / key[i].y))
                * (0.25 + 0.75 * is_iris) * v_light.z;
        lit = (mix(white, inside, is_iris) * v_light.y + glint) * shade;
        colour.a = is_iris > 0.5 ? 1.0 : 0.67;
    } else {
        vec4 paint = texture(skin, v_uv);
        float on_eye = smoothstep(-0.06, 0.1, along) * (1.0 - smoothstep(0.97, 1.15, along));
        float lashed = on_eye * smoothstep(0.0, 0.3, along);
        bool upper = above > below;
        float fold = crease.x + 0.7 * max(state.x, -0.1);
        float shade = 1.0 - min(paint.a * state.y, 0.7);
        shade *= 1.0 - on_eye * state.z * bell(max(above / 0.35, below / 0.2));
        shade *= 1.0 - tail.y * bell((along - 0.98) / tail.x) * bell(max(max(above, below), 0.0) / 0.12);
        float clumps = sin(along * 11.0 + iris.w) + 0.8 * sin(along * 23.0 + 2.0 * iris.w) + 0.6 * sin(along * 41.0 + 3.0 * iris.w);
        float thickest = bell((along - lash_band.z) / lash_clumps.y);
        float band = lash_band.x * (0.45 + 0.85 * thickest) * (1.0 + 0.35 * lash_clumps.x * clumps);
        float lowered = max(smoothstep(0.2, 0.85, state.x), state.w * state.w);
        lowered *= smoothstep(-0.05, 0.12, along) * (1.0 - smoothstep(0.95, 1.2, along));
        lowered *= (1.0 - lash_clumps.z * (1.0 - thickest)) * min(1.0 + 0.2 * lash_clumps.x * clumps, 1.0);
        shade *= 1.0 - lowered * lash_band.y * bell(pow(abs(above + 0.35 * band) / band, lash_band.w));
        float squeeze = on_eye * state.z;
        shade *= max(1.0 + squeeze * (folds.y * bell((above - folds.x) / 0.15) + folds.w * bell((below - folds.z) / 0.15)), 0.1);
        shade *= 1.0 - on_eye * hollow.y * bell(max(max(above, below * 1.6), 0.0) / hollow.x);
        if (upper) {
            shade *= 1.0 - lashed * liner.y * bell(max(above, 0.0) / liner.x);
            shade *= 1.0 - on_eye * crease.y * bell((above - fold) / crease.z) * clamp(1.0 - state.x, 0.25, 1.0);
        } else {
            shade *= 1.0 - on_eye * min(bag.y + 0.7 * state.z, 0.75) * bell((below - bag.x) / bag.z);
            shade *= 1.0 + on_eye * lid_shadow.w * bell((below - 0.03) / 0.05);
            shade *= 1.0 - lashed * liner.z * bell((below - 0.12) / 0.07);
            shade *= 1.0 - lashed * tail.z * smoothstep(0.1, 0.6, state.x) * along * bell((below - 0.1) / 0.2);
        }
        float caruncle = bell(max(max(above, below), 0.0) / 0.05) * bell((along - 0.04) / 0.09);
        vec3 albedo = paint.rgb * shade * mix(vec3(1.0), vec3(0.75, 0.45, 0.45), caruncle);
        float facing = max(dot(normalize(v_normal), normalize(key_direction[0] - ray)), 0.0);
        float bare = smoothstep(0.02, 0.06, paint.r) * shade;
        lit = albedo * v_light.x + gloss.x * pow(facing, gloss.y) * v_light.z * bare;
        colour.a = 0.33;
    }
    colour.rgb = pow(lit * tint, vec3(1.0 / 2.2));
}
