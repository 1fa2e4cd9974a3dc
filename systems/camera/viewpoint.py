"""Which camera shows the world: the newest active one, or else one that frames the scene."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import Camera, OrbitCamera, Transform
from ...engine import Quat, Vec3
from ...engine.ecs.store import Store
from ...engine.maths.shapes import PLANE
from ...engine.render.frame import View

_FALLBACK_FOV_DEG = 45.0
_FALLBACK_PITCH_DEG = 18.0  # less than half of that, so that the horizon shows
_BACKDROP = 10.0  # a mesh this many times the usual size is a floor or wall, and need not fit in
_STRAY = 6.0  # nor need one that is this many times farther from the middle than nine in ten
_ELBOW_ROOM = 1.1


def orbit_pose(orbit: OrbitCamera) -> tuple[Vec3, Quat]:
    rotation = Quat.from_euler_deg(-orbit.pitch_deg, orbit.yaw_deg, 0)
    return rotation * (0, 0, orbit.distance) + orbit.target, rotation


class Viewpoint:
    """The fallback camera is no entity, so drawing a game never changes its state."""

    def __init__(self, store: Store) -> None:
        self._world = store.world
        self._fallback = OrbitCamera(pitch_deg=_FALLBACK_PITCH_DEG)
        self._framed = 0  # how many meshes there were when the fallback was aimed

    def orbit(self) -> OrbitCamera | None:
        """The orbit that the mouse steers."""
        components = self._active()
        return self._fallback if components is None else components.get(OrbitCamera)

    def view(self, size: tuple[int, int], instances: NDArray[Any] | None = None) -> View:
        if (components := self._active()) is None:
            # It holds still while a game goes on, and looks again at what is a new scene.
            if instances is not None and not self._framed / 2 < len(instances) < self._framed * 2:
                self._frame(size, instances)
            return View(*orbit_pose(self._fallback), size, _FALLBACK_FOV_DEG)
        camera, transform = components[Camera], components.get(Transform) or Transform()
        if OrbitCamera in components and transform.parent is None:  # right before any frame, too
            pose = orbit_pose(components[OrbitCamera])
        else:
            pose = transform.drawn_position, transform.drawn_rotation
        return View(*pose, size, camera.fov_deg, camera.ortho_height)

    def _active(self) -> dict[type, Any] | None:
        cameras = [self._world.entities[entity] for entity in self._world.having(Camera)]
        return next((each for each in reversed(cameras) if each[Camera].active), None)

    def _frame(self, size: tuple[int, int], instances: NDArray[Any]) -> None:
        self._framed = len(instances)
        solids = instances[instances["kind"] != PLANE]
        if not len(solids):
            return
        centres, radii = solids["position"][:, :3].astype(float), solids["radius"].astype(float)
        away = np.linalg.norm(centres - np.median(centres, axis=0), axis=1) + radii
        keep = radii <= _BACKDROP * np.sort(radii)[(len(radii) - 1) // 2]
        keep &= away <= _STRAY * np.sort(away[keep])[int(0.9 * keep.sum())]
        centres, radii = centres[keep], radii[keep]
        middle = ((centres - radii[:, None]).min(0) + (centres + radii[:, None]).max(0)) / 2
        # Back away until each one's sphere is inside the four sides of the view.
        self._fallback.target = middle
        view = View(*orbit_pose(self._fallback), size, _FALLBACK_FOV_DEG)
        seen, slopes = (centres - middle) @ view.axes.T, np.array(view.half_extents) / _ELBOW_ROOM
        needed = (np.abs(seen[:, :2]) + radii[:, None] * np.hypot(1, slopes)) / slopes + seen[:, 2:]
        self._fallback.distance = float(needed.max())
