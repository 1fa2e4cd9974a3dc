"""Land on the green pad."""

from pathlib import Path

import esper
from gambol.components import RigidBody, Transform
from gambol.engine import App, Input, Phase, Vec3, component
from gambol.engine.ui import Label
from gambol.game import default_installers


@component  # a dataclass that scene files know by its name
class Thruster:
    force: float = 300.0


class ThrusterSystem(esper.Processor):
    def __init__(self, input: Input) -> None:  # resources arrive by their type
        self.input = input

    def process(self, dt: float) -> None:
        held = self.input.held
        push = Vec3((held("d") - held("a")) / 3, held("space"), 0)
        for _, (body, thruster) in esper.get_components(RigidBody, Thruster):
            body.apply_force(push * thruster.force)


def verdict(app: App) -> str:
    if not app.get("lander", RigidBody).sleeping:
        return "Space fires the engine. A and D steer."
    return "Landed!" if app.get("lander", Transform).position.y > 2 else "Missed the pad."


def install(app: App) -> None:
    app.add_system(ThrusterSystem, Phase.FIXED, before="PhysicsStepSystem")
    app.ui.add(Label(lambda: verdict(app), size=24, color="black"), "top")


if __name__ == "__main__":
    with App(*default_installers(), install) as app:
        app.load_scene(Path(__file__).with_suffix(".yaml"))
        app.run()
