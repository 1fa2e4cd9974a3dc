"""A model's triangles, merged into one part for each material."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..animation.rig import Rig, wound
from ..gltf.asset import Floats, Material, Surface, blended, posed

VERTEX_LAYOUT = {
    "vertex": "4f",
    "normal": "3f",
    "uv": "2f",
    "tint": "4f",
    "joints": "4f",
    "weights": "4f",
}


class Part(NamedTuple):
    material: Material
    vertices: NDArray[np.float32]
    indices: NDArray[np.uint32]


def parts_of(rig: Rig) -> list[Part]:
    """One that is not animated is posed here, once, and needs no skinning."""
    palette, groups = rig.asset.palette(rig.standing.matrices), defaultdict(list)
    for surface in rig.asset.surfaces:
        groups[surface.material].append(surface)
    parts = []
    for material, surfaces in groups.items():
        vertices = [_vertices(each, None if rig.is_animated else palette) for each in surfaces]
        starts = np.cumsum([0, *map(len, vertices)])
        indices = [
            wound(each, palette) + start for each, start in zip(surfaces, starts, strict=False)
        ]
        parts.append(
            Part(material, np.vstack(vertices).astype("f4"), np.vstack(indices).astype("u4"))
        )
    return parts


def _vertices(surface: Surface, palette: Floats | None) -> Floats:
    positions, normals = surface.positions, surface.normals
    if palette is not None:
        x, y, z = np.moveaxis(blended(surface, palette)[..., :3], 2, 0)
        cofactors = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=2)
        normals = (
            np.einsum("vab,vb->va", cofactors, normals)
            * np.sign((x * cofactors[..., 0]).sum(1))[:, None]
        )
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        positions = posed(surface, palette)
    rest = surface.uvs, surface.colors, surface.joints, surface.weights
    return np.hstack([positions, np.zeros((len(positions), 1)), normals, *rest])
