"""A hitscan gun. Click to shoot at the pointer."""

from importlib.resources import files
from math import radians, tan

import esper
from gambol.components import Camera, Mesh, RigidBody, Sphere, Transform
from gambol.engine import App, Input, Vec3
from gambol.game import default_installers

KICK = 2.0  # N s


def shoot(app: App, input: Input) -> None:
    if not input.pressed("mouse_left"):
        return
    eye, (x, y), (width, height) = app.get("camera", Transform), input.mouse_position, app.size
    per_pixel = 2 * tan(radians(app.get("camera", Camera).fov_deg) / 2) / height
    aim = eye.rotation * Vec3((x - width / 2) * per_pixel, (y - height / 2) * per_pixel, -1)
    if hit := app.physics.raycast(eye.position, aim):
        if body := esper.try_component(hit.entity, RigidBody):
            body.apply_impulse_at_point(aim.normalized() * KICK, hit.point)
        else:
            esper.create_entity(Transform(hit.point), Mesh(Sphere(0.03), color="#202020"))


def install(app: App) -> None:
    app.add_system(shoot)


if __name__ == "__main__":
    with App(*default_installers(), install) as app:
        app.load_scene(str(files("gambol.scenes") / "shooting_range.yaml"))
        app.run()
