"""Throw balls at a few thousand bodies."""

from dataclasses import dataclass
from pathlib import Path

import esper
from gambol import scenes
from gambol.components import OrbitCamera, RigidBody, Transform
from gambol.engine import App, Input, Phase, Time
from gambol.game import default_installers

SCENE = Path(scenes.__file__).with_name("tumble.yaml")
TITLE = "Gambol | click: throw | right-drag or arrows: orbit | wheel: zoom | R: again | P: pause"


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
        app, pixel = self._app, self._input.mouse_position
        eye, way = app.viewport.ray(pixel if pixel != (0, 0) else None)  # before it has moved
        ball = app.spawn("cannonball", position=eye + way * TUNING.release_distance)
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
            app.reload_scene()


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


if __name__ == "__main__":
    with App(*default_installers(), install, title=TITLE) as app:
        app.load_scene(SCENE)
        app.run()
