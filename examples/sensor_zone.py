"""A character and a trigger. WASD walks and space jumps; the lamp is lit while you are under it."""

from importlib.resources import files

from gambol.components import CharacterController, Light, Mesh
from gambol.engine import App, Input, Vec3
from gambol.engine.ui import Label
from gambol.game import default_installers


def steer(app: App, input: Input) -> None:
    hero, held = app.get("hero", CharacterController), input.held
    hero.move(Vec3(held("d") - held("a"), 0, held("s") - held("w")).normalized() * 4)
    if input.pressed("space"):
        hero.jump(5)


def install(app: App) -> None:
    def switch(on: bool) -> None:
        app.get("lamp", Light).intensity = 3 if on else 0
        app.get("lamp", Mesh).emissive = "#ffd070" if on else "black"

    app.ui.add(Label("WASD walks, Space jumps", color="black"))
    app.add_system(steer)
    app.events.on("physics:trigger-enter", lambda event: switch(True))
    app.events.on("physics:trigger-exit", lambda event: switch(False))


if __name__ == "__main__":
    with App(*default_installers(), install) as app:
        app.load_scene(str(files("gambol.scenes") / "sensor_zone.yaml"))
        app.run()
