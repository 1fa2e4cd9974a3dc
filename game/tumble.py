"""The game that ships: throw balls at a few thousand bodies. It uses only the public API."""

from dataclasses import dataclass
from math import radians, tan
from pathlib import Path

import esper

from .. import scenes
from ..components import Camera, OrbitCamera, RigidBody, Transform
from ..engine import App, Input, Phase, Time, Vec3

SCENE = Path(scenes.__file__).with_name("tumble.yaml")
TITLE = "Gambol | click: throw | right-drag or arrows: orbit | wheel: zoom | R: again | P: pause"
CONTROLS = """\
Left click or space   throw a ball at the pointer (hold for more)
Right drag or arrows  orbit        Middle drag  pan        Wheel  zoom
R  start again        P  pause     Escape  quit"""


@dataclass(frozen=True)
class TumbleTuning:
    throw_speed: float = 55.0  # m/s; fast enough to fly nearly straight across the arena
    throw_interval: float = 0.15  # s between balls while the button is held
    release_distance: float = 9.0  # m in front of the camera, so that a ball does not fill the view
    turn_speed_deg: float = 70.0  # a second, with the arrow keys
    lowest_pitch_deg: float = 2.0  # the camera stays above the ground
    highest_pitch_deg: float = 70.0  # and out of the stream that falls on the dome
    arena_radius: float = 150.0  # m; a body that gets farther is removed, as it would roll for ever


TUNING = TumbleTuning()


class ThrowSystem(esper.Processor):
    def __init__(self, app: App, input: Input) -> None:
        self._app, self._input = app, input
        self._wait = 0.0

    def process(self, dt: float) -> None:
        self._wait -= dt
        keys = ("mouse_left", "space")
        repeats = self._wait <= 0 and any(map(self._input.held, keys))
        if dt and (repeats or any(map(self._input.pressed, keys))):
            self._wait = TUNING.throw_interval
            self._throw()

    def _throw(self) -> None:
        app, (width, height) = self._app, self._app.size
        eye = app.get("camera", Transform)
        x, y = self._input.mouse_position
        if (x, y) == (0, 0):  # the pointer has not been in the window yet
            x, y = width / 2, height / 2
        per_pixel = 2 * tan(radians(app.get("camera", Camera).fov_deg) / 2) / height
        aim = Vec3((x - width / 2) * per_pixel, (y - height / 2) * per_pixel, -1)
        way = eye.rotation * aim.normalized()
        ball = app.spawn("cannonball", position=eye.position + way * TUNING.release_distance)
        app.get(ball, RigidBody).velocity = way * TUNING.throw_speed


class MenuKeySystem(esper.Processor):
    def __init__(self, app: App, input: Input) -> None:
        self._app, self._input = app, input

    def process(self, dt: float) -> None:
        app = self._app
        if self._input.pressed("escape"):
            app.quit()
        if self._input.pressed("p"):
            app.paused = not app.paused
        if self._input.pressed("r"):
            esper.clear_database()
            app.load_scene(SCENE)


def orbit_with_arrows(app: App, input: Input, time: Time) -> None:
    orbit, turn = app.get("camera", OrbitCamera), TUNING.turn_speed_deg * time.real_dt
    orbit.yaw_deg += turn * (input.held("right") - input.held("left"))
    pitch = orbit.pitch_deg + turn * (input.held("up") - input.held("down"))
    orbit.pitch_deg = min(max(pitch, TUNING.lowest_pitch_deg), TUNING.highest_pitch_deg)
    orbit.distance = min(orbit.distance, TUNING.arena_radius)


def remove_strays(app: App) -> None:
    with app.columns(Transform, RigidBody) as (transform, _):
        x, _, z = transform.position.T
        for entity in transform.entities[x * x + z * z > TUNING.arena_radius**2]:
            esper.delete_entity(entity)


def install(app: App) -> None:
    app.add_system(MenuKeySystem)
    app.add_system(orbit_with_arrows)
    app.add_system(ThrowSystem)
    app.add_system(remove_strays, Phase.LATE)
