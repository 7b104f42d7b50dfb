"""Pack a checkout of ICT-FaceKit into the one file that the renderer reads: `python -m models.facekit CHECKOUT OUT`."""

import argparse
import json
from itertools import pairwise
from pathlib import Path

import numpy as np

IDENTITIES = 100


def vertices_of(path: Path) -> np.ndarray:
    lines = path.read_text().splitlines()
    return np.array([line.split()[1:] for line in lines if line.startswith("v ")], "f4")


def triangles_of(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Their vertices, and each one's material, numbered in the file's order."""
    triangles = []
    materials = []
    material = -1
    for kind, *words in filter(None, map(str.split, path.read_text().splitlines())):
        if kind == "usemtl":
            material += 1
        elif kind == "f":
            first, *others = (int(word.partition("/")[0]) - 1 for word in words)
            triangles += [(first, *pair) for pair in pairwise(others)]
            materials += [material] * (len(others) - 1)
    return np.array(triangles, "i4"), np.array(materials, "u1")


def packed(folder: Path) -> dict[str, np.ndarray]:
    """Identities and expressions are offsets from the neutral head, in cm."""
    indices = json.loads((folder / "vertex_indices.json").read_text())
    neutral = vertices_of(folder / "generic_neutral_mesh.obj")
    triangles, materials = triangles_of(folder / "generic_neutral_mesh.obj")

    def offsets(names: list[str]) -> np.ndarray:
        return np.array([vertices_of(folder / f"{name}.obj") - neutral for name in names], "f2")

    return {
        "neutral": neutral,
        "triangles": triangles,
        "triangle_material": materials,
        "identities": offsets([f"identity{number:03}" for number in range(IDENTITIES)]),
        "expressions": offsets(indices["expressions"]),
        "expression_names": np.array(indices["expressions"]),
        "landmarks": np.array(indices["idx_to_landmark_verts"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.facekit", description=__doc__)
    parser.add_argument("checkout", type=Path, help="of github.com/ICT-VGL/ICT-FaceKit")
    parser.add_argument("out", type=Path, help="the .npz to write")
    args = parser.parse_args()
    if not (folder := args.checkout / "FaceXModel").is_dir():
        parser.error(f"{args.checkout} has no folder FaceXModel")
    arrays = packed(folder)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(args.out, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
