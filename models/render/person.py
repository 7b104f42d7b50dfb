"""A made-up person: face shape, eyes, lids and glasses, and how they move."""

from dataclasses import dataclass, field

import numpy as np

from models.render.glasses import Glasses
from models.render.head import SIDE_SIGN, HeadModel
from models.render.skin import paint_skin

LID_SHAPES = ("creased", "hooded", "monolid")
# The visual axis lies nasal of the optical axis. Between people it varies as Chen and Shi measured.
KAPPA_MEAN_DEG = (4.0, 1.0)
KAPPA_SPREAD_DEG = (2.3, 1.9)
PUPIL_ARM_CM = 1.05  # from the eyeball's centre to the iris
MIN_OPEN_GAP_CM = 0.34  # a relaxed eye is at least this open, however far down it looks
MIN_NARROWED_GAP_CM = 0.28  # and a narrowed one still sees


@dataclass(frozen=True)
class Expression:
    closure: tuple[float, float] = (0.0, 0.0)  # left and right; 1 is shut
    squint: tuple[float, float] = (0.0, 0.0)  # raises the lower lid and cheek, lowers the brow
    lid_lift_cm: float = 0.0  # alert or sleepy
    shapes: dict[str, float] = field(default_factory=dict)  # other ICT expressions, by name
    lower_lift_cm: float = 0.0  # of the lower lid alone


@dataclass(frozen=True)
class Lids:
    upper: np.ndarray  # points on the margin, from the inner corner to the outer
    lower: np.ndarray
    gap_cm: float
    openness: float  # as a share of this person's relaxed gap at this gaze
    drop_cm: float  # of the upper lid from rest


class Person:
    """Everything about a person follows from the seed."""

    def __init__(self, model: HeadModel, seed: int) -> None:
        self.model = model
        self.seed = seed
        rng = np.random.default_rng([seed, 0])
        uniform = rng.uniform
        self.tone = rng.random()
        self.lid_shape = LID_SHAPES[rng.choice(3, p=(0.42, 0.23, 0.35))]
        self.glasses = Glasses(seed) if rng.random() < 0.38 else None
        monolid = self.lid_shape == "monolid"
        self.texture = paint_skin(rng, self.tone)
        weights = rng.normal(0, 0.85, len(model.identities)).astype("f4")
        self.rest = model.neutral + (weights @ model.identities.reshape(len(weights), -1)).reshape(-1, 3)
        self.rest[:, 2] += self._around_eyes(4.45, 0.55) * (uniform(0.1, 0.4) if monolid else uniform(-0.15, 0.2))
        self.rest[:, 2] -= self._around_eyes(5.6, 0.9) * (uniform(0, 0.5) if monolid else uniform(-0.15, 0.15))
        self.rest[:, 2] += self._around_eyes(2.6, 0.3) * uniform(-0.03, 0.14)  # a bag under the eye
        slant = rng.normal(0.06 if monolid else -0.01, 0.045)
        self.rest[:, 1] += self._around_eyes(3.5, 1.3) * (np.abs(model.neutral[:, 0]) - 3.15) * slant
        self.rest[:, 0] += (
            self._around_eyes(3.5, 1.3)
            * (model.neutral[:, 0] - 3.15 * np.sign(model.neutral[:, 0]))
            * rng.normal(0.02, 0.05)
        )
        deep_set = self._around_eyes(3.6, uniform(1, 1.7)) * (uniform(-0.1, 0.3) if monolid else uniform(0, 0.65))
        clearance = model.clearance - np.outer(deep_set, np.maximum(model.directions[:, 1] + 0.2, 0))
        shadow = (1 - np.clip(0.7 + 3 * clearance, 0, 1)) * (uniform(0.5, 0.95) if monolid else uniform(0.8, 1))
        self.sees = (1 - shadow).astype("f4")  # vertices x directions: how much of a light arrives
        self.ball_radius_cm = uniform(1.17, 1.27)
        self.iris_radius_cm = rng.normal(0.59, 0.025)
        self.balls = self._place_eyeballs(rng, monolid)
        self.kappa_deg = rng.normal(KAPPA_MEAN_DEG, 0.5, (2, 2)) + rng.normal(0, KAPPA_SPREAD_DEG) * [(1, 1), (-1, 1)]
        self.upper_rest_cm = uniform(0.15, 0.43) if self.lid_shape != "creased" else uniform(0.25, 0.54)
        self.upper_rest_cm += uniform(0, 0.15) if rng.random() < 0.15 else 0  # some show the whole iris
        self.lower_rest_cm = uniform(0.44, 0.62) if monolid else uniform(0.47, 0.68)
        self.lids_follow = (uniform(0.6, 1.4), uniform(0.15, 0.5))  # shares of the pupil's rise and fall
        self.lid_sinks = uniform(0, 0.5)  # cm for each cm² that the pupil has moved, up or down
        self.lid_roundness = uniform(0.62, 1.05)  # the power of a sine that gives the upper lid's arch
        self.lid_skew = rng.normal(-0.08, 0.2)
        self.inner_fold = uniform(-0.4, 0.5) if monolid else uniform(-0.1, 0.4)
        self.shut_sag_cm = uniform(-0.14, 0.1) + (uniform(0, 0.25) if rng.random() < 0.3 else 0)  # some arch upward
        dark_iris = rng.random() < 0.45 + 0.5 * self.tone + 0.3 * monolid
        blue = np.array((0.7, 0.95, 1.15)) if rng.random() < 0.6 else np.array((1.2, 0.95, 0.5))
        crease = {"creased": (0.25, 0.6, 0.2, 0.65), "hooded": (0.08, 0.25, 0.2, 0.7), "monolid": (0.05, 0.3, 0, 0.15)}
        low, high, faint, deep = crease[self.lid_shape]
        made_up = rng.random() < 0.15
        self.lashes = (uniform(0.5, 1.05), uniform(0.5, 1)) if made_up else (uniform(0.25, 0.9), uniform(0.05, 0.6))
        self.lash_curl = uniform(-0.7, 0.1) if monolid else uniform(-0.3, 0.8)
        self.lash_droop = 1.5 * rng.random() ** 1.5  # of the outermost lashes, which then hide the corner
        self.look = {  # the shader's uniforms
            "iris_colour": np.array((1.5, 0.8, 0.5)) * uniform(0.008, 0.06) if dark_iris else blue * uniform(0.05, 0.2),
            "sclera_colour": np.array((1, 0.93, 0.86)) * uniform(0.17, 0.65) * (1 - 0.6 * self.tone),
            "iris": (self.iris_radius_cm, uniform(0.02, 0.07), uniform(0.1, 0.8), uniform(0, 100)),
            "crease": (uniform(low, high), uniform(faint, deep), uniform(0.03, 0.08)),
            "liner": (uniform(0.07, 0.18), uniform(0.8, 0.97), uniform(0.2, 0.8))
            if made_up
            else (uniform(0.04, 0.17), uniform(0.35, 0.95), uniform(0, 0.45)),
            "lid_shadow": (uniform(0.08, 0.4), uniform(0.35, 0.9), uniform(0.1, 0.8), uniform(-0.1, 0.4)),
            "hollow": (uniform(0.15, 0.7), 0.6 * rng.random() ** 1.5),
            "slit_light": uniform(0.3, 1),
            "lash_clumps": (rng.random(), uniform(0.15, 0.45), uniform(0, 0.6)),
            "bag": (uniform(0.3, 0.7), 0.4 * rng.random() ** 2, uniform(0.06, 0.16)),
            "tail": (uniform(0.05, 0.25), uniform(0, 0.55 if self.lid_shape == "creased" else 0.85), uniform(0, 0.7)),
            "lash_band": (uniform(0.08, 0.32), 0.96 * rng.random() ** 0.25, uniform(0.25, 0.75), uniform(0.7, 1.6)),
            "gloss": (0.01 + 0.25 * rng.random() ** 2, uniform(8, 45)),
        }
        self.age = rng.random() ** 3
        # In a squint: the share of the gap that each lid takes; how far the brow sinks, and the lower lid swells.
        self.squint_shares = (uniform(0.15, 0.5), uniform(0, 0.2))
        self.squint_offsets = np.zeros_like(self.rest)
        self.squint_offsets[:, 1] = -self._around_eyes(5.2, 0.9) * uniform(0, 0.45)
        self.squint_offsets[:, 2] = self._around_eyes(4.6, 0.45) * uniform(0, 0.25)
        self.squint_offsets[:, 2] += self._around_eyes(uniform(2.75, 2.95), 0.28) * uniform(0, 0.16)
        aside_cm, corners_cm = np.abs(model.neutral[:, 0]), (2, 4.4)  # the inner corner and the outer
        follows = np.interp(aside_cm, corners_cm, uniform(0, (0.12, 0.35)))
        self.corners_follow = (follows * self._around_eyes(3.5, 0.9)).astype("f4")  # beyond what ICT's own shapes do
        lifts_cm = np.interp(aside_cm, corners_cm, uniform(0, (0.04, 0.12)))  # the cheeks push the corners up
        self.squint_offsets[:, 1] += lifts_cm * self._around_eyes(3.4, 0.9)
        self.droop_cm = rng.normal(0, 0.025)  # of the left lid, and the opposite of the right

    def pose(self, eye_pitch_deg: float, eye_yaw_deg: float, expression: Expression) -> tuple[np.ndarray, list[Lids]]:
        """Vertices and lids, for eyes turned that far in the head (yaw toward the person's right)."""
        shapes = dict(expression.shapes)
        for side, suffix in enumerate(("_L", "_R")):
            inward = SIDE_SIGN[side] * eye_yaw_deg / 70
            squint = expression.squint[side]
            shapes["eyeLook" + ("In" if inward > 0 else "Out") + suffix] = abs(inward)
            shapes["eyeLook" + ("Up" if eye_pitch_deg > 0 else "Down") + suffix] = abs(eye_pitch_deg) / 50
            shapes["eyeBlink" + suffix] = expression.closure[side] * np.clip(0.75 + eye_pitch_deg / 70, 0.1, 0.9)
            shapes["eyeSquint" + suffix] = 0.6 * squint
            shapes["cheekSquint" + suffix] = max(shapes.get("cheekSquint" + suffix, -1), 0.8 * squint)
            shapes["browDown" + suffix] = shapes.get("browDown" + suffix, 0) + squint * expression.closure[side]
        squints = np.where(self.model.neutral[:, :1] > 0, *expression.squint).astype("f4")
        vertices = self.rest + squints * self.squint_offsets
        for name, weight in shapes.items():
            if weight:
                vertices += np.float32(weight) * self.model.expressions[name]
        rise_cm = PUPIL_ARM_CM * np.sin(np.radians(eye_pitch_deg))
        vertices[:, 1] += rise_cm * self.corners_follow
        return vertices, [self._move_lids(vertices, side, rise_cm, expression) for side in (0, 1)]

    def _move_lids(self, vertices: np.ndarray, side: int, rise_cm: float, expression: Expression) -> Lids:
        """Bend the skin so that the margins lie where this person's lids would: ICT's own never quite shut."""
        model = self.model
        sign = SIDE_SIGN[side]
        ball = self.balls[side]
        upper, lower = vertices[model.upper[side]], vertices[model.lower[side]]
        bottom = ball[1] - self.lower_rest_cm + self.lids_follow[1] * rise_cm
        top = ball[1] + self.upper_rest_cm + self.lids_follow[0] * rise_cm - self.lid_sinks * rise_cm**2
        top = max(top, bottom + MIN_OPEN_GAP_CM)
        relaxed_gap = top - bottom
        squint = expression.squint[side]
        bottom += self.squint_shares[0] * relaxed_gap * squint + self.shut_sag_cm * expression.closure[side]
        bottom += expression.lower_lift_cm
        top += expression.lid_lift_cm - sign * self.droop_cm - self.squint_shares[1] * relaxed_gap * squint
        gap = (1 - expression.closure[side]) * max(top - bottom, MIN_NARROWED_GAP_CM)
        for margin, skin, height in ((upper, model.upper_skin[side], gap), (lower, model.lower_skin[side], 0.0)):
            along = np.clip((margin[:, 0] - margin[0, 0]) / (margin[-1, 0] - margin[0, 0]), 0, 1)
            chord = margin[0, 1] + along * (margin[-1, 1] - margin[0, 1])
            sag = (bottom - (margin[0, 1] + margin[-1, 1]) / 2) * np.abs(np.sin(np.pi * along**1.15)) ** 0.9
            arch = np.abs(np.sin(np.pi * along ** np.exp(self.lid_skew))) ** self.lid_roundness
            arch *= 1 - self.inner_fold * np.exp(-((along / 0.17) ** 2))
            shift = chord + sag + height * arch - margin[:, 1]
            vertices[skin.vertices, 1] += skin.shares @ shift
        drop = ball[1] + self.upper_rest_cm - bottom - gap
        return Lids(vertices[model.upper[side]], vertices[model.lower[side]], gap, gap / relaxed_gap, drop)

    def _around_eyes(self, y_cm: float, height_cm: float) -> np.ndarray:
        x, y, z = self.model.neutral.T
        return (
            np.exp(-(((np.abs(x) - 3.15) / 1.7) ** 4) - ((y - y_cm) / height_cm) ** 2) * (z > 6) * ~self.model.is_ball
        )

    def _place_eyeballs(self, rng: np.random.Generator, folded: bool) -> np.ndarray:
        """Centres of the left and right eyeball, each just behind its lids. A fold hides the true inner corner."""
        outward, up, back = rng.normal((-0.04, 0.37, 0.03) if folded else (0.07, 0.35, 0.03), (0.05, 0.07, 0.04))
        centres = []
        for side, sign in enumerate(SIDE_SIGN):
            upper, lower = self.rest[self.model.upper[side]], self.rest[self.model.lower[side]]
            x, y, _ = (upper[0] + upper[-1]) / 2
            z = lower[4:7, 2].mean() - np.sqrt(self.ball_radius_cm**2 - 0.5**2) - back
            centres.append((x + sign * outward, y + up, z))
        return np.array(centres)
