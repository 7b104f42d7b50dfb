"""Draw a person through a lens, and say what is true of the picture."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import moderngl
import numpy as np

from gazeinput.geometry import Array, Lens, angles, direction
from models.render import skin
from models.render.head import SIDE_SIGN, HeadModel
from models.render.lashes import draw_lashes
from models.render.person import PUPIL_ARM_CM, Expression, Lids, Person

MODEL_TO_HEAD = np.diag([-1.0, 1.0, -1.0])
NEAR_CM = 8.0
FAR_CM = 300.0
CEILING_LIT_SHARE = 0.3  # of scenes: one lamp overhead and little else, which leaves the sockets dark
FRONT_LIT_SHARE = 0.25  # of the others: a window or a ring light behind the camera


@dataclass(frozen=True)
class Scene:
    """In the lens frame."""

    position_cm: Array  # of the point between the eyeballs
    head_axes: Array
    target_cm: Array  # what both eyes look at
    expression: Expression = field(default_factory=Expression)
    light_seed: int = 0
    glare: float = 0.0  # on glasses, from 0 to 1
    light_shift_deg: tuple[float, float] = (0.0, 0.0)  # as if the person sat elsewhere in the room


@dataclass(frozen=True)
class EyeTruth:
    """In the lens frame."""

    gaze: Array  # the visual axis
    points_cm: Array  # inner corner, outer corner, middle of the iris, of the upper margin, of the lower margin
    gap_cm: float
    openness: float


@dataclass(frozen=True)
class Picture:
    image: np.ndarray  # BGR
    parts: np.ndarray  # 0 background, 84 skin, 171 the eye's white, 255 iris
    eyes: list[EyeTruth]  # left, right


class Renderer:
    """Needs EGL, which Mesa provides without a screen."""

    def __init__(self, model: HeadModel) -> None:
        os.environ.setdefault("LP_NUM_THREADS", "0")  # Mesa's threads cost more than they save on small images
        self.model = model
        self._gl = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
        self._gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        here = Path(__file__).parent
        self._program = self._gl.program((here / "face.vert").read_text(), (here / "face.frag").read_text())
        self._vertices = self._gl.buffer(reserve=len(model.neutral) * 13 * 4, dynamic=True)
        unfolded = model.neutral + 0.4 * (model.expressions["eyeBlink_L"] + model.expressions["eyeBlink_R"])
        uv = (unfolded[:, :2] + skin.HALF_CM) / (2 * skin.HALF_CM)
        uv[(model.neutral[:, 2] < 2) & (model.neutral[:, 1] > 1), 1] = 0.99  # hair behind the temples
        layout = [
            (self._vertices, "3f 3f 3f 4f", "position", "normal", "light", "lid"),
            (self._gl.buffer(uv.astype("f4").tobytes()), "2f", "uv"),
        ]
        self._mesh = self._gl.vertex_array(self._program, layout, self._gl.buffer(model.triangles.tobytes()))
        self._skin = self._gl.texture((skin.SIZE_PX, skin.SIZE_PX), 4, dtype="f4")
        self._skin.repeat_x = self._skin.repeat_y = False
        self._targets: dict[tuple[int, int], moderngl.Framebuffer] = {}
        self._person: Person | None = None

    def render(self, person: Person, scene: Scene, lens: Lens, size_px: tuple[int, int]) -> Picture:
        to_lens = scene.head_axes @ MODEL_TO_HEAD
        origin = scene.position_cm - to_lens @ person.balls.mean(0)
        target = (scene.target_cm - origin) @ to_lens
        visual = (target - person.balls) / np.linalg.norm(target - person.balls, axis=1, keepdims=True)
        turned = np.array([angles(MODEL_TO_HEAD @ axis) for axis in visual])
        if person.glasses:
            turned *= person.glasses.eye_turn_share
        optical = turned - person.kappa_deg * [(sign, 1) for sign in SIDE_SIGN]
        axes = np.array([MODEL_TO_HEAD @ direction(*eye) for eye in optical])
        yaw, pitch = optical.mean(0)
        vertices, lids = person.pose(pitch, yaw, scene.expression)

        rng = np.random.default_rng(scene.light_seed)
        normals = self.model.normals(vertices)
        light, uniforms = self._light(rng, person, normals, to_lens, scene.light_shift_deg)
        creasing, shadowing = rng.uniform(0, (0.6, 0.65))
        states = [
            (lid.drop_cm, 0.05 + 0.4 * person.age + creasing * squint, shadowing * squint, closure)
            for lid, squint, closure in zip(lids, scene.expression.squint, scene.expression.closure, strict=True)
        ]
        uniforms |= {
            "camera": -origin @ to_lens,
            "ball": person.balls,
            "optical_axis": axes,
            "folds": rng.uniform((0.2, -1.5, 0.15, -1.3), (0.7, 2.5, 0.6, 1.2)),
            "eye_state": states,
            "sizes": (person.ball_radius_cm, rng.uniform(0.12, 0.3), 0.3 * rng.random() ** 5),
            "window": (*rng.normal(0, 0.4, 2), *rng.uniform(0.08, 0.5, 2)),
            "to_clip": _to_clip(lens, size_px, to_lens, origin).T,
        }
        on_lids = self._lid_coordinates(vertices, lids)
        # The eyeballs' meshes only mark where to trace. Sunk where the lids cover them, they never poke through.
        vertices[:, 2] -= self.model.is_ball * np.clip(0.2 + 2 * on_lids[:, :2].max(1), 0, 0.45)
        attributes = np.hstack([vertices, normals, light, on_lids], dtype="f4")
        rgba = self._draw(person, attributes, uniforms, size_px, rng.uniform(0.05, 0.9))

        def project(points: np.ndarray) -> np.ndarray:
            return lens.project(points @ to_lens.T + origin)

        image = np.ascontiguousarray(rgba[..., 2::-1])
        px_per_cm = lens.focal_px / scene.position_cm[2]
        draw_lashes(image, person, lids, project, px_per_cm)
        parts = np.ascontiguousarray(rgba[..., 3])
        camera = -origin @ to_lens
        if person.glasses:
            person.glasses.refract([image, parts], person.balls, project)
            person.glasses.draw(image, person.balls, project, px_per_cm, camera, scene.glare, scene.light_seed)
        eyes = []
        for side, (lid, ball, axis) in enumerate(zip(lids, person.balls, axes, strict=True)):
            points = np.array([lid.upper[0], lid.upper[-1], ball + PUPIL_ARM_CM * axis, lid.upper[5], lid.lower[5]])
            if person.glasses:
                points = person.glasses.apparent(points, ball, side, camera)
            eyes.append(EyeTruth(to_lens @ visual[side], points @ to_lens.T + origin, lid.gap_cm, lid.openness))
        return Picture(image, parts, eyes)

    def _draw(
        self, person: Person, attributes: np.ndarray, uniforms: dict, size_px: tuple[int, int], backdrop: float
    ) -> np.ndarray:
        if person is not self._person:
            self._person = person
            self._skin.write(person.texture.tobytes())
        for name, value in (person.look | uniforms).items():
            self._program[name].write(np.asarray(value, "f4").tobytes())  # type: ignore[union-attr]
        if size_px not in self._targets:
            self._targets[size_px] = self._gl.simple_framebuffer(size_px)
        target = self._targets[size_px]
        target.use()
        target.clear(backdrop, backdrop, backdrop, 0)
        self._skin.use()
        self._vertices.write(attributes.tobytes())
        self._mesh.render()
        return np.frombuffer(target.read(components=4), "u1").reshape(size_px[1], size_px[0], 4)[::-1]

    def _light(
        self, rng: np.random.Generator, person: Person, normals: np.ndarray, to_lens: Array, shift_deg: tuple
    ) -> tuple[np.ndarray, dict]:
        """A key light from anywhere, the screen from in front, and the room; with the face's own soft shadows."""
        model = self.model
        sees = person.sees
        overhead = rng.random() < CEILING_LIT_SHARE
        key_deg = rng.normal((0, 55), (30, 11)) if overhead else rng.normal((0, 25), (50, 27))
        if not overhead and rng.random() < FRONT_LIT_SHARE:
            key_deg = rng.normal((0, 12), 12)
        screen_deg = rng.normal((0, -8), 14)
        keys = np.array([direction(*key_deg + shift_deg), direction(*screen_deg + shift_deg)])
        keys = (keys @ to_lens).astype("f4")
        lobes = np.exp(np.float32(rng.uniform(5, 25)) * (model.directions @ keys.T - 1))
        lobes /= lobes.sum(0)
        room = 1 + np.float32(rng.uniform(0, 0.9)) * model.directions[:, 1]
        fill = 0.6 * rng.random() ** 2 * lobes[:, 1] + room * rng.uniform(0.1, 1.2) ** 2 * 2 / len(room)
        radiance = (lobes[:, 0] + fill * (0.22 if overhead else 1)).astype("f4")
        diffuse = (np.maximum(normals @ model.directions.T + np.float32(0.12), 0) * sees) @ radiance
        on_ball = sees @ (np.maximum(model.directions[:, 2] + np.float32(0.25), 0) * radiance)
        lit = np.percentile(diffuse[::16], 85)
        light = np.stack([diffuse / lit + 0.04, 0.9 * on_ball / lit + 0.04, sees @ lobes[:, 0]], 1)
        light[model.in_mouth] *= 0.04
        exposure = rng.uniform(0.7, 1.15) * (1 + 1.6 * person.tone**2)
        glints = [(1.5 * rng.random() ** 3, rng.uniform(0.07, 0.26)), (rng.random() ** 5, rng.uniform(0.08, 0.35))]
        return light, {"key_direction": keys, "key": glints, "tint": exposure * rng.uniform(0.9, 1.1, 3)}

    def _lid_coordinates(self, vertices: np.ndarray, lids: list[Lids]) -> np.ndarray:
        """For each vertex: cm above the upper margin, cm below the lower, the way along the eye, and eyeball or not."""
        result = np.empty((len(vertices), 4), "f4")
        for sign, lid in zip(SIDE_SIGN, lids, strict=True):
            half = np.flatnonzero(sign * self.model.neutral[:, 0] >= 0)
            x, y = sign * vertices[half, 0], vertices[half, 1]
            result[half, 0] = y - np.interp(x, sign * lid.upper[:, 0], lid.upper[:, 1])
            result[half, 1] = np.interp(x, sign * lid.lower[:, 0], lid.lower[:, 1]) - y
            result[half, 2] = (sign * x - lid.upper[0, 0]) / (lid.upper[-1, 0] - lid.upper[0, 0])
        result[:, 3] = self.model.is_ball
        return result


def _to_clip(lens: Lens, size_px: tuple[int, int], to_lens: Array, origin: Array) -> Array:
    width, height = size_px
    depth = (FAR_CM + NEAR_CM) / (FAR_CM - NEAR_CM)
    projection = np.array(
        [
            [-2 * lens.focal_px / width, 0, (2 * lens.centre_x_px + 1) / width - 1, 0],
            [0, 2 * lens.focal_px / height, 1 - (2 * lens.centre_y_px + 1) / height, 0],
            [0, 0, depth, -NEAR_CM * (1 + depth)],
            [0, 0, 1, 0],
        ]
    )
    return projection @ np.vstack([np.c_[to_lens, origin], (0, 0, 0, 1)])
