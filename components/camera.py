"""Points of view."""

from dataclasses import dataclass
from typing import Annotated

from ..engine.ecs.component import Guarded, built_in
from ..engine.ecs.transform import POSITION
from ..engine.maths import Vec3, VectorLike
from ..engine.maths.domains import FINITE, POSITIVE, Number, Optional, Positive, Switch


@built_in
@dataclass
class Camera(Guarded):
    """Shows the world from its entity, looking along -Z. The newest active one is used."""

    fov_deg: Annotated[float, Number(0, 179, above_low=True)] = 60.0
    """The vertical field of view."""
    ortho_height: Annotated[float | None, Optional(POSITIVE)] = None
    """Metres from the bottom of the view to the top. If it is set, there is no perspective."""
    active: Switch = True


@built_in
@dataclass
class OrbitCamera(Guarded):
    """Keeps its entity looking at `target`. Put it beside a `Camera`.

    Dragging with the right mouse button orbits, with the middle one pans, and the wheel zooms.
    """

    target: Annotated[VectorLike, POSITION] = Vec3()
    distance: Positive = 10.0
    yaw_deg: Annotated[float, FINITE] = 30.0
    """About Y. At zero the camera is on the +Z side of the target."""
    pitch_deg: Annotated[float, Number(-90, 90)] = 25.0
    """How far above the horizon the camera stands."""
