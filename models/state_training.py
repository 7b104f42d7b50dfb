"""What the state network learns from: films as the eye network describes them, and what is asked of it."""

from pathlib import Path

import numpy as np
import torch
from scipy.signal import lfilter
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from gazeinput.eyes.reader import MEMORY_SIZE
from gazeinput.eyes.state import KINDS
from gazeinput.eyes.usual import LONGEST_STEP_S, UsualEyes
from gazeinput.observation import DESCRIPTION_SIZE
from gazeinput.vision.eyes import DESCRIPTION
from gazeinput.vision.runtime import load
from models.films import FRAMES, film
from models.network import DEGREES
from models.scripts import UNKNOWN
from models.state_network import StateNetwork, States

FILM = np.dtype(
    [
        ("descriptions", "f4", (FRAMES, 2, DESCRIPTION_SIZE)),
        ("step_s", "f4", FRAMES),
        ("kinds", "f4", (FRAMES, 2, len(KINDS))),
        ("gap_share", "f4", (FRAMES, 2)),
        ("trusted", "f4", (FRAMES, 2)),
        ("blinked", "f4", FRAMES),
    ]
)
FILMS = 40  # in a batch
SHOWN_FRAMES = 96  # of each film that are learned from
STILLS = 8  # of each film, as stills
BLINK_WEIGHT = 3.0
NEW_PLAYER_SHARE = 0.25
BLURRED_SHUT_SHARE = 0.1
BLURRED_DOWN_SHARE = 0.85
SLIT_SHARE = 0.5  # of the usual gap
GAP, GAZE_PITCH, HEAD_PITCH = 1, 2, 3  # places in a description
SHUT_WEIGHT = 1.4  # real eyes that look both shut and like slits are more often shut than rendered ones
DOWN_WEIGHT = 5.0  # but a look at the keyboard that is taken for shut eyes is a false command
BOWING_SHARE = 0.8  # of people: they lower the head to look at the keyboard
SHUT_KIND = KINDS.index("shut")
HIDDEN_KIND = KINDS.index("hidden")


def described_films(grids: np.ndarray, eye_network: Path, seed: int) -> np.ndarray:
    """One film of each grid."""
    session = load(eye_network)
    films = np.zeros(len(grids), FILM)
    for index, grid in enumerate(grids):
        frames = film(grid, np.random.default_rng([seed, index]))
        patches, head_deg = (frames[name].reshape(-1, 16, *frames[name].shape[2:]) for name in ("patch", "head_deg"))
        readings = [
            session.run(None, {"patches": some, "head_deg": heads.astype("f4")})[0][:, DESCRIPTION]
            for some, heads in zip(patches, head_deg, strict=True)
        ]
        frames["descriptions"] = np.reshape(readings, (FRAMES, 2, -1))
        films[index] = tuple(frames[name] for name in FILM.fields or ())
    return films


def random_batch(films: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Frames x films x eyes: a stretch of each film, with the usual eyes as they stand on each frame."""
    chosen = films[rng.integers(len(films), size=FILMS)]
    batch = {name: np.ascontiguousarray(chosen[name].swapaxes(0, 1)) for name in FILM.fields or ()}
    batch["step_s"] = np.minimum(batch["step_s"], LONGEST_STEP_S)[..., None, None].repeat(2, axis=2)
    _vary_pitches(batch, rng)
    _blur_shut_with_slits(batch, rng)
    _describe_less_clearly(batch, rng)
    first = int(rng.integers(FRAMES - SHOWN_FRAMES + 1))
    usual = _usual_eyes(batch, first, rng)
    return {name: values[first : first + SHOWN_FRAMES] for name, values in batch.items()} | {"usual": usual}


def _mean_over(described: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each film and eye; one with no such frames gets the mean of all."""
    total = np.einsum("tfed,tfe->fed", described, weights.astype("f4"))
    count = weights.sum(0, dtype="f4")[..., None]
    return (total + 0.1 * total.sum((0, 1)) / (count.sum() + 1e-3)) / (count + 0.1)


def _vary_pitches(batch: dict[str, np.ndarray], rng: np.random.Generator) -> None:
    """A shut eye's gaze is never taught, so it must not count. A head that goes down with the lids does."""
    described = batch["descriptions"]
    kinds = batch["kinds"]
    any_pitch = (rng.uniform(-52, -15, (FILMS, 1)) + rng.normal(0, 4, (FILMS, 2))) / DEGREES
    described[..., GAZE_PITCH] += kinds[..., SHUT_KIND] * (any_pitch - described[..., GAZE_PITCH])
    down = (kinds[..., KINDS.index("looking_down")] * (described[..., GAP] < 0.6)).max(2, keepdims=True)
    bow = rng.uniform(4, 18, (FILMS, 1)) * (rng.random((FILMS, 1)) < BOWING_SHARE) / DEGREES
    described[..., HEAD_PITCH] -= bow * lfilter([0.35], [1, -0.65], down, axis=0)


def _blur_shut_with_slits(batch: dict[str, np.ndarray], rng: np.random.Generator) -> None:
    """Some real shut eyes are described much as slits are, and some looks down much as shut eyes.

    Then only the other eye, and how the lids got there, can tell.
    """
    described = batch["descriptions"]
    kinds = batch["kinds"]
    shut = kinds[..., SHUT_KIND]
    seeing = kinds[..., :SHUT_KIND].sum(3)
    narrowness = seeing * np.clip((SLIT_SHARE + 0.2 - batch["gap_share"]) / 0.2, 0, 1)
    toward_slit = _mean_over(described, narrowness > 0.9) - _mean_over(described, shut > 0.9)
    shut_blur = 0.7 * rng.random((FILMS, 2)) * (rng.random((FILMS, 2)) < BLURRED_SHUT_SHARE)
    down = kinds[..., KINDS.index("looking_down")] * np.clip((0.7 - described[..., GAP]) / 0.25, 0, 1)
    # Lids that follow a look down go on sinking. An eye that shuts gets there at once.
    sunk = np.zeros_like(down)
    creep = batch["step_s"][..., 0] / rng.uniform(0.25, 1, (FILMS, 1))
    for frame in range(1, FRAMES):
        sunk[frame] = (down[frame] > 0) * (sunk[frame - 1] + creep[frame] * (1 - sunk[frame - 1]))
    at_once, later = rng.random((2, FILMS, 2)) * 0.8 + rng.random((2, FILMS, 1)) * [[[0.1]], [[0.8]]]
    wavering = 1 + 0.3 * np.sin(np.cumsum(rng.normal(0, 0.4, shut.shape), axis=0))
    down_blur = np.minimum((at_once + later * sunk) * wavering, 1) * (rng.random((FILMS, 1)) < BLURRED_DOWN_SHARE)
    described += (shut * shut_blur - down * down_blur).astype("f4")[..., None] * toward_slit


def _describe_less_clearly(batch: dict[str, np.ndarray], rng: np.random.Generator) -> None:
    """Real eyes are described less clearly than rendered ones, and each in a way of its own."""
    described = batch["descriptions"]
    kinds = batch["kinds"]
    seeing = kinds[..., :SHUT_KIND].sum(3)
    from_middle = described - _mean_over(described, seeing)
    spread = np.sqrt(_mean_over(np.square(from_middle), seeing).mean((0, 1)))
    each_eye = (FILMS, 2, DESCRIPTION_SIZE)
    fading = rng.uniform(-0.25, 0.05, (FILMS, 1, 1)) + rng.normal(0, 0.08, each_eye)
    offset = 0.3 * spread * (rng.normal(0, 1, (FILMS, 1, DESCRIPTION_SIZE)) + rng.normal(0, 0.6, each_eye))
    noise = 0.25 * spread * rng.random((FILMS, 1, 1), "f4") * rng.standard_normal(described.shape, "f4")
    described += (1 - kinds[..., HIDDEN_KIND, None]) * fading.astype("f4") * from_middle + offset.astype("f4") + noise


def _usual_eyes(batch: dict[str, np.ndarray], first: int, rng: np.random.Generator) -> np.ndarray:
    """From the frame `first` on, learnt as the product learns them. Some players are new on that frame."""
    shut = batch["kinds"][..., SHUT_KIND] > 0.5
    at_rest = ~(shut & ~shut.all(0)).any(2, keepdims=True)
    open_s = batch["trusted"] * at_rest * batch["step_s"][..., 0]
    open_s[:first] *= rng.random((FILMS, 1)) > NEW_PLAYER_SHARE
    usual = UsualEyes((FILMS, 2))
    usuals = []
    for frame in range(first + SHOWN_FRAMES):
        usuals.append(usual.description.copy())
        usual.learn(batch["descriptions"][frame], open_s[frame])
    return np.array(usuals[first:])


def state_losses(network: StateNetwork, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    def states_of(frames: dict[str, Tensor]) -> States:
        blank = frames["usual"].new_zeros(1, 2 * frames["usual"].shape[1], MEMORY_SIZE)
        return network(frames["descriptions"], frames["usual"], frames["step_s"], blank)[0]

    states = states_of(batch)
    told = batch["blinked"] != UNKNOWN
    blink_loss = binary_cross_entropy_with_logits(states.blinked_logit, batch["blinked"].clamp(0), reduction="none")
    # A still is the first frame of a film.
    stills = {name: values[:: SHOWN_FRAMES // STILLS].flatten(0, 1)[None] for name, values in batch.items()}
    stills["usual"] = torch.zeros_like(stills["usual"])
    stills["step_s"] = torch.full_like(stills["step_s"], LONGEST_STEP_S)
    return _frame_losses(states, batch, DOWN_WEIGHT) | {
        "blinked": BLINK_WEIGHT * (told * blink_loss).mean(),
        "stills": 0.5 * torch.stack(list(_frame_losses(states_of(stills), stills).values())).sum(),
    }


def _frame_losses(states: States, batch: dict[str, Tensor], down_weight: float = 1.0) -> dict[str, Tensor]:
    log_shares = states.kind_logits.log_softmax(3)
    kinds = batch["kinds"]
    seeing = kinds[..., :SHUT_KIND].sum(3)
    log_seeing = log_shares[..., :SHUT_KIND].logsumexp(3)
    # Gestures rest on whether an eye sees, is shut or is hidden. The way in which it sees matters less.
    each = kinds * log_shares
    down = kinds[..., KINDS.index("looking_down")]
    grouped = (
        (seeing + (down_weight - 1) * down) * log_seeing + SHUT_WEIGHT * each[..., SHUT_KIND] + each[..., HIDDEN_KIND]
    )
    return {
        "group": -2 * grouped.mean(),
        "kind": -0.2 * each.sum(3).mean(),
        "gap": (seeing * (states.gap_share - batch["gap_share"]).abs()).mean(),
        "trusted": 0.5 * binary_cross_entropy_with_logits(states.trusted_logit, batch["trusted"]),
    }
