"""Ray casts: walk with WASD, look with the mouse, and click to paint what you see."""

import esper
from gambol.components import Collider, Cylinder, FirstPersonController, Mesh, Plane, Transform
from gambol.engine import App, Input
from gambol.engine.ui import Label
from gambol.game import default_installers


def paint(app: App, input: Input) -> None:
    if input.pressed("mouse_left"):
        hit = app.physics.raycast(*app.viewport.ray(), ignore=app.find("player"))
        if hit:
            app.get(hit.entity, Mesh).color = app.rng.uniform(0.2, 1, 3).tolist()


with App(*default_installers()) as app:
    esper.create_entity(Collider(Plane()), Mesh(color="darkseagreen"))
    for x, z in app.rng.uniform((-15, -25), (15, -3), (30, 2)).tolist():
        esper.create_entity(Transform((x, 1.5, z)), Collider(Cylinder(0.5, 3)), Mesh())
    app.name(esper.create_entity(FirstPersonController()), "player")
    app.ui.add(Label("+", size=26, shadow=True), "center")
    app.add_system(paint)
    app.ui.add(Label("WASD walks, a click paints", color="black"))
    app.run()
