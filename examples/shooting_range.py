"""A hitscan gun. Click to shoot at the pointer."""

from importlib.resources import files

import esper
from gambol.components import Mesh, RigidBody, Sphere, Transform
from gambol.engine import App, Input
from gambol.engine.ui import Label
from gambol.game import default_installers

KICK = 2.0  # N s


def shoot(app: App, input: Input) -> None:
    if not input.pressed("mouse_left"):
        return
    origin, aim = app.viewport.ray(input.mouse_position)
    if hit := app.physics.raycast(origin, aim):
        if body := esper.try_component(hit.entity, RigidBody):
            body.apply_impulse_at_point(aim * KICK, hit.point)
        else:
            esper.create_entity(Transform(hit.point), Mesh(Sphere(0.03), color="#202020"))


def install(app: App) -> None:
    app.ui.add(Label("Click to shoot", color="black"))
    app.add_system(shoot)


if __name__ == "__main__":
    with App(*default_installers(), install) as app:
        app.load_scene(str(files("gambol.scenes") / "shooting_range.yaml"))
        app.run()
