"""Two characters walk, run and stop. A foot that holds leaves a print; one that slides, a smear."""

from collections import deque
from importlib.resources import files

import esper
from gambol.components import Animator, CharacterController, Cylinder, Mesh, Transform
from gambol.engine import App, Phase, Time, Vec3
from gambol.engine.ui import Label
from gambol.game import default_installers

INKS = {"locked": "#0c8a47", "free": "#d6281e"}
ROUND = [(1.4, 1.1), (0, 1.4), (1.4, 1.2), (0, 1.4), (3.5, 0.55), (0, 1.8)]  # m/s, and for how long
SOLE = {"foot": (0.1, 0.04), "toe": (0.04, 0.05)}  # how low it is when down, and its print's radius


def steer(app: App, time: Time) -> None:
    rounds, left = divmod(time.elapsed, sum(seconds for _, seconds in ROUND))
    speed = next(speed for speed, seconds in ROUND if (left := left - seconds) < 0)
    for name in INKS:
        app.get(name, CharacterController).move((speed * (-1) ** rounds, 0, 0))


class PrintSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app
        self.last: dict[tuple[str, str], Vec3] = {}
        self.prints: deque[tuple[float, int]] = deque()

    def process(self, dt: float) -> None:
        for name in INKS:
            for side in "left", "right":
                for part, (height, radius) in SOLE.items():
                    self.stamp(name, f"{side}_{part}", height, radius)
        while self.prints and self.prints[0][0] < self.app.time.elapsed - 7:
            esper.delete_entity(self.prints.popleft()[1])

    def stamp(self, name: str, role: str, height: float, radius: float) -> None:
        x, y, z = self.app.get(name, Animator).bone_position(role)
        place, last = Vec3(x, 0, z), self.last.get((name, role))
        if y < height and (last is None or place.distance(last) > 0.01):
            self.last[name, role], disc = place, Mesh(Cylinder(radius, 0.004), INKS[name])
            self.prints.append((self.app.time.elapsed, esper.create_entity(Transform(place), disc)))


def install(app: App) -> None:
    app.ui.add(Label("Green: with foot lock. Red: without.", color="black"))
    app.add_system(steer)
    app.add_system(PrintSystem, Phase.LATE, after="IKProcessSystem")


if __name__ == "__main__":
    with App(*default_installers(), install) as app:
        app.load_scene(str(files("gambol.scenes") / "footprints.yaml"))
        app.run()
