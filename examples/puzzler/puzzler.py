"""Weigh the plate down, go through the door, and bring down the three targets.

WASD walks, the mouse looks and shoots, E picks a crate up, a click throws it, and R starts again.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import esper
from gambol.components import Mesh, RigidBody, Transform
from gambol.engine import App, Entity, Input, Phase, PhysicsWorld, Vec3, component
from gambol.engine.ui import Label
from gambol.game import default_installers

HERE = Path(__file__).parent
REACH, ARM, THROW_SPEED, SHOT_IMPULSE = 3.0, 1.7, 11.0, 25.0  # m, m, m/s, N s


@component
class Crate:
    pass


@component
class Target:
    points: int = 100


@component
class Plate:
    door: Entity
    shut: Vec3
    open: Vec3


@dataclass
class Game:
    score: int = 0
    carried: int | None = None


def let_go(app: App, game: Game, speed: float) -> None:
    if game.carried:
        app.get(game.carried, RigidBody).velocity = app.viewport.ray()[1] * speed
        app.physics.ignore_pair(game.carried, app.find("player"), ignore=False)
        game.carried = None


def use_hands(app: App, input: Input, game: Game) -> None:
    (eye, aim), player = app.viewport.ray(), app.find("player")
    if input.pressed("restart"):
        app.reload_scene()
    elif game.carried and (input.pressed("interact") or input.pressed("fire")):
        let_go(app, game, THROW_SPEED * input.pressed("fire"))
    elif input.pressed("interact"):
        hit = app.physics.raycast(eye, aim, REACH, ignore=player)
        if hit and esper.has_component(hit.entity, Crate):
            game.carried = hit.entity
            app.physics.ignore_pair(hit.entity, player)
    elif input.pressed("fire"):
        app.audio.play(HERE / "zap.wav", volume=0.5)
        if hit := app.physics.raycast(eye, aim, ignore=player):
            app.spawn("sparks", hit.point + hit.normal * 0.05)
            knock_out(app, hit.entity)
            if body := esper.try_component(hit.entity, RigidBody):
                body.apply_impulse_at_point(aim * SHOT_IMPULSE, hit.point)


def carry(app: App, game: Game) -> None:
    """By its velocity, so that walls still stop it."""
    if game.carried:
        (eye, aim), body = app.viewport.ray(), app.get(game.carried, RigidBody)
        gap = eye + aim * ARM - app.get(game.carried, Transform).position
        body.velocity, body.angular_velocity = gap * 12, body.angular_velocity * 0.8
        if gap.length > 2.5 * ARM:  # it has caught on something
            let_go(app, game, 0)


def knock_out(app: App, entity: int) -> None:
    if target := esper.try_component(entity, Target):
        app.resource(Game).score += target.points
        app.spawn("shards", app.get(entity, Transform).position)
        esper.delete_entity(entity)


def press_plate(app: App, physics: PhysicsWorld, entity: int) -> None:
    plate, is_down = app.get(entity, Plate), bool(physics.touching(entity))
    app.tween(plate.door, "position", plate.open if is_down else plate.shut, seconds=0.7)
    app.get(entity, Mesh).emissive = "#1f9d55" if is_down else "#8a2020"
    app.audio.play(HERE / "door.wav", position=plate.shut)


def install(app: App) -> None:
    game = app.add_resource(Game())

    def begin(event: Any) -> None:
        game.score, game.carried = 0, None

    def on_plate(event: Any) -> None:
        press_plate(app, app.physics, event.a)

    app.events.on("scene:loaded", begin)
    app.events.on("physics:trigger-enter", on_plate, having=Plate)
    app.events.on("physics:trigger-exit", on_plate, having=Plate)
    app.events.on("physics:collision-enter", lambda event: knock_out(app, event.a), having=Target)
    app.add_system(use_hands)
    app.add_system(carry, Phase.FIXED, before="PhysicsStepSystem")

    def has_won() -> bool:
        return not esper.get_component(Target)

    app.ui.add(Label(lambda: f"Score {game.score}", size=26, shadow=True))
    app.ui.add(Label("+", size=26, shadow=True), "center")
    app.ui.add(Label("You win! R plays again.", size=40, shadow=True, visible=has_won), "top", 90)
    app.ui.add(Label("E  carry      Click  shoot or throw      R  restart", shadow=True), "bottom")


if __name__ == "__main__":
    with App(*default_installers(), install, title="Puzzler") as app:
        app.load_scene(HERE / "rooms.yaml")
        app.run()
