"""Films of a person's eyes for the state network: a script of what the lids do, blended from a rendered grid."""

import numpy as np

from gazeinput.eyes.state import KINDS
from models.closed_lids import with_closed_lids
from models.covers import Cover, hiddenness
from models.dataset import STORED
from models.scenes import GRID, LOOKS, SQUINTS
from models.scripts import TICK_S, UNKNOWN, Script
from models.webcam import Crops, Webcam, meshed_head_deg

FRAMES = 192
RATES_FPS = (6, 7.5, 10, 12, 15, 15, 20, 24, 25, 30, 30, 30, 30, 60, 60)
BLINK_S = 0.4
AJAR_SHARE = 0.5  # of eyes: they count as shut with a slit left, as gentle lids leave one
SHUT_FROM = 0.7  # of the script's closure
NARROWED_BELOW = 0.7  # of the usual gap
DOWN_BELOW_DEG = -30.0  # the look's pitch


def film(grid: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Frames x eyes: what the eye network gets, and what is true. `grid` is one sitting of `scenes.grid_scenes`."""
    fps = rng.choice(RATES_FPS)
    steps_s = rng.uniform(0.9, 1.1, FRAMES) * np.where(rng.random(FRAMES) < 0.02, 2, 1) / fps
    times_s = np.cumsum(steps_s)
    closures = grid["closure"][: GRID[2], 0]
    script = Script(times_s[-1], closures[1], rng)
    lame = rng.integers(2) if rng.random() < 0.05 else None  # a lid that never opens
    exposure_s = min(rng.uniform(0.3, 1) / fps, 0.1)
    ticks = ((times_s[:, None] - exposure_s * np.array([0.17, 0.5, 0.83])) / TICK_S).astype(int).clip(0)
    webcam = Webcam.random(rng)
    shake = rng.uniform(0.1, 0.8)
    covers = _covers(times_s, float(grid["patch"][0].mean()), rng)
    eyes = []
    for side, (cover, reaches_cm) in enumerate(covers):
        closure = np.ones(len(script.times_s)) if side == lame else script.closure[side].clip(0, 1)
        deepest = rng.uniform(closures[2], 1) if rng.random() < AJAR_SHARE else 1
        shown = np.minimum(closure[ticks], deepest)
        shares = _grid_shares(script.looks.T[ticks], script.squint[side][ticks], shown, closures)
        ghost = webcam.ghost * (side != lame)
        eye = _filmed_eye(grid[:, side], shares, ghost, webcam, shake, cover, reaches_cm, rng)
        moving = np.ptp(closure[np.c_[ticks, (ticks[:, 2] - round(0.06 / TICK_S)).clip(0)]], axis=1) > 0.1
        eyes.append(eye | _labels(grid[:, side], shares, closure[ticks].mean(1), eye["covered"], moving))
    frames = {name: np.stack([eye[name] for eye in eyes], 1) for name in eyes[0]}
    showing = (frames["kinds"][..., KINDS.index("hidden")] == 0) & (np.arange(2) != lame)
    blinked = _blinks_in_view(script.blinked[ticks[:, 1]], showing, frames["closure"], round(BLINK_S * fps))
    return frames | {"step_s": steps_s, "blinked": blinked}


def _blinks_in_view(blinked: np.ndarray, showing: np.ndarray, closure: np.ndarray, blink_frames: int) -> np.ndarray:
    """Nobody can tell a blink that is not seen, or a blink from a wink of the only eye in view."""

    def lately(happens: np.ndarray | np.bool) -> np.ndarray:
        return np.convolve(happens, np.ones(blink_frames))[:FRAMES] > 0

    unseen = lately(~showing.any(1))
    only_eye_closed = lately((showing.sum(1) == 1) & (showing * closure > 0.3).any(1))
    return np.where(np.where(blinked == 0, only_eye_closed & ~unseen, unseen), UNKNOWN, blinked)


def _grid_shares(looks: np.ndarray, squint: np.ndarray, closure: np.ndarray, closures: np.ndarray) -> np.ndarray:
    """Frames x the grid's pictures: how much of each is in the exposure. The inputs are frames x moments."""

    def between(steps: np.ndarray, count: int) -> np.ndarray:
        return np.maximum(1 - np.abs(steps.clip(0, count - 1)[..., None] - np.arange(count)), 0)

    closure_steps = np.interp(closure, [*closures[:-1], 1], np.arange(GRID[2]))
    shares = np.einsum("fml,fms,fmc->flsc", looks, between(squint, SQUINTS), between(closure_steps, GRID[2]))
    return (shares.reshape(len(looks), -1) / looks.shape[1]).astype("f4")


def _covers(times_s: np.ndarray, skin_level: float, rng: np.random.Generator) -> list[tuple[Cover, np.ndarray]]:
    """For each eye, a cover and its reach on each frame; NaN while it is far away."""
    cover = Cover.random(skin_level, rng)
    reaches_cm = np.full(len(times_s), np.nan)
    absent = (cover, reaches_cm)
    if rng.random() > 0.3:
        return [absent, absent]
    reach_cm = rng.uniform(-1.5, 3)
    from_s = rng.uniform(0, 0.8 * times_s[-1])
    moving_s = rng.uniform(0.05, 0.5)
    course = np.interp(times_s, from_s + np.cumsum([0, moving_s, rng.uniform(0.5, 4), moving_s]), (0, 1, 1, 0))
    if rng.random() < 0.3:  # a patch, glare or the picture's edge, for the whole film
        course[:] = 1
    rubbing_cm = 0.5 * rng.random() ** 2 * np.sin(times_s * rng.uniform(1, 20))
    present = (cover, np.where(course > 0, -3 + course * (3 + reach_cm) + rubbing_cm, np.nan))
    return [[present, absent], [absent, present], [present, present]][rng.choice(3, p=(0.43, 0.43, 0.14))]


def _filmed_eye(
    grid: np.ndarray,
    shares: np.ndarray,
    ghost: float,
    webcam: Webcam,
    shake: float,
    cover: Cover,
    reaches_cm: np.ndarray,
    rng: np.random.Generator,
) -> dict[str, np.ndarray]:
    shown = shares + ghost * (shares.mean(0) - shares)
    light = (shown @ with_closed_lids(grid, rng).reshape(len(grid), -1)).reshape(-1, *STORED.size_px[::-1])
    covered = np.zeros(FRAMES)
    covered_frames = np.flatnonzero(np.isfinite(reaches_cm))
    for frame in covered_frames:
        covered[frame] += cover.before_lens(light[frame], reaches_cm[frame])
    exposure = 1 + 0.1 * rng.random() * np.sin(np.arange(FRAMES, dtype="f4") * rng.uniform(0, 0.2))
    light *= webcam.shading(rng)
    light *= exposure[:, None, None]
    crops = Crops.random(FRAMES, rng, shake)
    # The mesh is drawn along by a closing lid, and wanders slowly.
    closure = shares @ grid["closure"]
    wandering_cm = rng.normal(0, 0.07, 2) * np.sin(np.arange(FRAMES) * rng.uniform(0, 0.3) + rng.uniform(0, 6))[:, None]
    crops.shifts_cm[:] += wandering_cm + np.outer(closure, rng.normal((0, 0.04), (0.03, 0.07)))
    patches = crops.cut(webcam.record(light, rng))
    for frame in covered_frames:
        covered[frame] += cover.after_crop(patches[frame], reaches_cm[frame])
    head_deg = meshed_head_deg(shares @ grid["head_deg"], rng, shake) + np.outer(closure, (0, rng.normal(-1, 2)))
    return {"patch": patches, "head_deg": head_deg, "covered": covered, "closure": closure}


def _labels(
    grid: np.ndarray, shares: np.ndarray, closure: np.ndarray, covered: np.ndarray, moving: np.ndarray
) -> dict[str, np.ndarray]:
    pitch_deg = shares @ grid["gaze_deg"][:, 1]
    gap_cm = shares @ grid["gap_cm"]
    by_look = grid["gap_cm"].reshape(LOOKS, -1)
    gap_share = shares @ (by_look / by_look[:, :1]).ravel()
    kind = np.select(
        [closure > SHUT_FROM, gap_share < NARROWED_BELOW, pitch_deg < DOWN_BELOW_DEG],
        [KINDS.index("shut"), KINDS.index("narrowed"), KINDS.index("looking_down")],
        KINDS.index("open"),
    )
    hidden = hiddenness(covered)
    kinds = np.eye(len(KINDS))[kind] * (1 - hidden[:, None])
    kinds[:, KINDS.index("hidden")] = hidden
    return {
        "kinds": kinds,
        "gap_share": gap_share,
        "trusted": ~moving & (closure < 0.5) & (gap_cm > 0.15) & (covered < 0.2),
    }
