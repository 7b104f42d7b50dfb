"""What a rendered person does in one sitting: under one light, with the head on the lens's axis.

A patch looks the same from anywhere, so only the light tells where in the room they sit.
"""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from gazeinput.geometry import Array, direction, rotation
from models.render.person import Expression
from models.render.renderer import Scene

EYE_RANGE_DEG = ((-36, -42), (36, 32))  # how far eyes turn in the head
BROW_SHAPES = ("browInnerUp", "browOuterUp", "browDown", "noseSneer")
SHUT_CLOSURE = 0.8
LOOK_FRAMES = 12
# A grid holds every mix of a look, a squint and a closure. Films are blended from it.
LOOKS, SQUINTS, CLOSURES = GRID = (3, 3, 4)
KEYBOARD = 2  # the last look


@dataclass(frozen=True)
class Sitting:
    distance_cm: float
    resting_head_deg: Array
    head_follows: float  # the share of a look that the head makes
    restlessness_deg: float
    resting_squint: float
    resting_lift_cm: float
    light_seed: int
    glare: float

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Sitting":
        spread = 1.9 if rng.random() < 0.2 else 1.0
        return cls(
            distance_cm=rng.uniform(28, 80),
            resting_head_deg=np.clip(rng.normal((0, 2), (7 * spread, 10 * spread)), (-35, -26), (35, 38)),
            head_follows=rng.uniform(0, 0.8) if rng.random() < 0.5 else 0,
            restlessness_deg=1 + 9 * rng.random() ** 2,
            resting_squint=rng.normal(0, 0.12),
            resting_lift_cm=rng.normal(0, 0.03),
            light_seed=int(rng.integers(2**31)),
            glare=0.8 * rng.random() ** 2.5,
        )

    def look_at_screen(self, rng: np.random.Generator, reach: float = 1.0) -> Array:
        """Evenly spread and well past the lens, so that no answer is likelier than another. Less `reach` is lower."""
        return 0.6 * self.resting_head_deg + rng.uniform((-28, -31), (28, 27 - 60 * (1 - reach)))

    def head_for(self, gaze_deg: Array, rng: np.random.Generator) -> Array:
        following = self.head_follows * (gaze_deg - self.resting_head_deg)
        head_deg = self.resting_head_deg + following + rng.normal(0, self.restlessness_deg, 2)
        return np.clip(head_deg, (-48, -34), (48, 44))

    def scene(self, gaze_deg: Array, head_deg: Array, expression: Expression, rng: np.random.Generator) -> Scene:
        position = np.array([0, 0, self.distance_cm])
        gaze_deg = head_deg + np.clip(gaze_deg - head_deg, *EYE_RANGE_DEG)
        target = position + direction(*gaze_deg) * self.distance_cm * 1.15
        axes = rotation(head_deg[0], head_deg[1], rng.normal(0, 2))
        shift_deg = rng.normal(0, 0.7 * self.restlessness_deg, 2)
        return Scene(position, axes, target, expression, self.light_seed, self.glare, (shift_deg[0], shift_deg[1]))

    def open_eyes(self, rng: np.random.Generator, expressive: bool) -> Expression:
        """Lids move apart from gaze, so that the network reads pitch from the iris wherever it can."""
        squint = self.resting_squint + rng.normal(0, 0.06)
        shapes = {}
        lift_cm = self.resting_lift_cm + rng.normal(0, 0.035)
        lower_lift_cm = rng.normal(0, 0.015)
        if expressive and rng.random() < 0.7:  # a smile
            smile = rng.uniform(0.3, 1)
            squint += smile * rng.uniform(0, 0.9)
            lift_cm -= smile * rng.uniform(0, 0.14)
            lower_lift_cm += smile * rng.uniform(0, 0.08)
            shapes = both_sides("mouthSmile", smile) | both_sides("cheekSquint", smile * rng.random())
        elif expressive:
            lift_cm += rng.normal(0.02, 0.1)
            shapes = both_sides(str(rng.choice(BROW_SHAPES)), rng.uniform(0, 0.8))
        return Expression((0, 0), (squint, squint), lift_cm, shapes, lower_lift_cm)


def look_scenes(rng: np.random.Generator) -> list[Scene]:
    """Looks all over a screen. The last three have a squint, a closure and a wink."""
    sitting = Sitting.random(rng)
    scenes = []
    for index in range(LOOK_FRAMES):
        gaze_deg = sitting.look_at_screen(rng)
        expression = sitting.open_eyes(rng, rng.random() < 0.35)
        if index == LOOK_FRAMES - 3 and rng.random() < 0.5:
            gaze_deg = _look_at_keyboard(sitting, rng)
        elif index == LOOK_FRAMES - 3:
            expression = replace(expression, squint=_pair(rng.uniform(0.6, 1.5) + rng.normal(0, 0.1, 2)))
        elif index == LOOK_FRAMES - 2:
            closure = np.full(2, rng.uniform(0.2, 0.8) if rng.random() < 0.3 else _shut(rng))
            squeeze = np.full(2, rng.uniform(0, 1.3) if rng.random() < 0.25 else sitting.resting_squint)
            expression = replace(expression, closure=_pair(closure), squint=_pair(squeeze))
        elif index == LOOK_FRAMES - 1:
            effort = rng.uniform(0, 1.5)
            sides = rng.permutation(2)
            closure = np.array([rng.uniform(0.4, 0.8) if rng.random() < 0.15 else _shut(rng), 0.5 * rng.random() ** 2])[
                sides
            ]
            squints = np.array([effort, effort * rng.uniform(0, 0.9)])[sides]
            expression = replace(expression, closure=_pair(closure), squint=_pair(squints))
        scenes.append(sitting.scene(gaze_deg, sitting.head_for(gaze_deg, rng), expression, rng))
    return scenes


def bowed_scene(scene: Scene, rng: np.random.Generator) -> Scene:
    """The head is bent so far down that the brows hide the eyes."""
    head_deg = rng.uniform((-45, -70), (45, -48))
    target = scene.position_cm + scene.position_cm[2] * direction(*head_deg + rng.normal((0, -5), 8))
    return replace(scene, head_axes=rotation(head_deg[0], head_deg[1], 0), target_cm=target)


def grid_scenes(rng: np.random.Generator) -> list[Scene]:
    sitting = Sitting.random(rng)
    looks_deg = [sitting.look_at_screen(rng, 0.6), sitting.look_at_screen(rng, 0.75), _look_at_keyboard(sitting, rng)]
    bases = []
    for index, gaze_deg in enumerate(looks_deg):
        expression = sitting.open_eyes(rng, expressive=index == 1 and rng.random() < 0.4)
        bases.append(sitting.scene(gaze_deg, sitting.head_for(gaze_deg, rng), expression, rng))
    squints = (0, rng.uniform(0.3, 0.8), rng.uniform(0.9, 1.5))
    closures = (0, rng.uniform(0.25, 0.48), rng.uniform(0.55, 0.72), _shut(rng))
    scenes = []
    for base, squint, closure in itertools.product(bases, squints, closures):
        squint_now = max(base.expression.squint[0], squint) if squint else base.expression.squint[0]
        expression = replace(base.expression, closure=(closure, closure), squint=(squint_now, squint_now))
        scenes.append(replace(base, expression=expression))
    return scenes


def _shut(rng: np.random.Generator) -> float:
    """The closure of an eye that is shut: gentle lids may leave a millimetre."""
    return min(rng.uniform(0.84, 1.2), 1.0)


def _look_at_keyboard(sitting: Sitting, rng: np.random.Generator) -> Array:
    return 0.7 * sitting.resting_head_deg + rng.uniform((-25, -55), (25, -32))


def both_sides(shape: str, weight: float) -> dict[str, float]:
    return {f"{shape}_L": weight, f"{shape}_R": weight}


def _pair(values: Array) -> tuple[float, float]:
    return float(values[0]), float(values[1])
