"""Tweens and timers: every other second, each ball crosses over on a curve of its own."""

import esper
from gambol.components import Camera, Circle, Mesh, Transform
from gambol.engine import App
from gambol.engine.ui import Label
from gambol.game import default_installers

EASINGS = ("linear", "ease_in", "ease_out", "ease_in_out", "back", "elastic", "bounce")


def cross(app: App) -> None:
    for easing in EASINGS:
        x, y, _ = app.get(easing, Transform).position
        app.tween(easing, "position", (-4 if x > 0 else 4, y), seconds=1.5, easing=easing)


with App(*default_installers()) as app:
    esper.create_entity(Transform((0, -3, 10)), Camera(ortho_height=9))
    for row, easing in enumerate(EASINGS):
        ball = esper.create_entity(Transform((-4, -row)), Mesh(Circle(0.25), color="tomato"))
        app.name(ball, easing)
        app.ui.add(Label(easing, color="black"), follow=ball, offset=(0, 0.25, 0))
    app.every(2, cross)
    app.run()
