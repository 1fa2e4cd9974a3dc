"""Pull the stone back, let go, and topple the imps. Escape opens the menu."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import esper
from gambol.components import RigidBody, Transform
from gambol.engine import App, Input, Vec3, component
from gambol.engine.ui import Button, Column, Label
from gambol.game import default_installers

HERE = Path(__file__).parent
LEVELS = [HERE / "level1.yaml", HERE / "level2.yaml"]
STRETCH, SPEED_PER_METRE = 2.0, 9.0  # m; m/s
STONES, PATIENCE = 3, 6.0  # for each level; s after the last


@component
class Imp:
    toughness: float = 2.5  # N s of a blow that it survives


@dataclass
class Game:
    stones: int = STONES
    pull: Vec3 | None = None  # from the sling to the pouch, while that is held
    message: str = "Slingshot"


def show_menu(app: App, message: str) -> None:
    app.resource(Game).message, app.paused = message, True


def play(app: App, level: Path) -> None:
    app.switch_scene(level)
    app.paused = False


def aim(app: App, input: Input, game: Game) -> None:
    sling = app.get("sling", Transform).position
    if input.pressed("menu"):
        game.message, app.paused = "Paused", not app.paused
    if input.pressed("mouse_left") and game.stones and not app.paused:
        is_near = app.viewport.to_world(input.pressed_at("mouse_left")).distance(sling) < STRETCH
        game.pull = Vec3() if is_near else None
    if game.pull is not None:
        pull = app.viewport.to_world(input.mouse_position) - sling
        game.pull = pull = pull.normalized() * min(pull.length, STRETCH)
        if not input.held("mouse_left"):
            shoot(app, game, sling, pull)
    app.get("pouch", Transform).position = sling + (game.pull or Vec3())
    app.get("pouch", Transform).scale = min(game.stones, 1)
    draw_band(app, sling, game.pull)


def shoot(app: App, game: Game, sling: Vec3, pull: Vec3) -> None:
    game.pull = None
    if pull.length > 0.3:  # less is a change of mind
        app.get(app.spawn("stone", sling + pull), RigidBody).velocity = -pull * SPEED_PER_METRE
        app.audio.play(HERE / "art/twang.wav")
        game.stones -= 1
        if not game.stones:
            app.after(PATIENCE, lose)


def draw_band(app: App, sling: Vec3, pull: Vec3 | None) -> None:
    if pull is None:
        return
    for prong in -0.38, 0.38:
        app.draw.line(sling + (prong, 0.1, 0), sling + pull * 1.12, "#5a2d1c", width=5)
    for time in (0.08 * step for step in range(2, 9)):
        point = sling + pull * (1 - SPEED_PER_METRE * time) + app.physics.gravity * time**2 / 2
        app.draw.circle(point, 0.07, "#ffffffcc")


def hurt(app: App, event: Any) -> None:
    if esper.entity_exists(event.a) and event.impulse > app.get(event.a, Imp).toughness:
        app.spawn("puff", app.get(event.a, Transform).position)
        esper.delete_entity(event.a)
        app.after(1.5, judge)


def judge(app: App) -> None:
    if esper.get_component(Imp):
        return
    if app.scene == LEVELS[-1]:
        show_menu(app, "You win!")
    elif app.scene:
        play(app, LEVELS[LEVELS.index(app.scene) + 1])


def lose(app: App) -> None:
    if esper.get_component(Imp):
        show_menu(app, "Out of stones")


def install(app: App) -> None:
    game = app.add_resource(Game())

    def begin(event: Any) -> None:
        game.stones, game.pull = STONES, None

    app.events.on("scene:loaded", begin)
    app.events.on("physics:collision-enter", lambda event: hurt(app, event), having=Imp)
    app.add_system(aim)
    app.audio.play_music(HERE / "art/tune.ogg", volume=0.4)

    title = Label(lambda: game.message, size=34, bold=True, align="center")
    levels = [
        Button(f"Level {number}", lambda level=level: play(app, level), key=str(number))
        for number, level in enumerate(LEVELS, 1)
    ]
    menu = Column(title, *levels, Button("Quit", app.quit), panel=True, width=280)
    menu.visible = lambda: app.paused
    app.ui.add(Label(lambda: f"Stones {game.stones}", size=26, shadow=True))
    app.ui.add(menu, "center")
    app.paused = True


if __name__ == "__main__":
    with App(*default_installers(), install, title="Slingshot") as app:
        app.load_scene(LEVELS[0])
        app.run()
