"""The `gambol` command."""

import gc
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import click

from ..components import Transform
from ..engine import App, GambolError, PhysicsSettings, RenderSettings
from ..engine.app import FRAMES_WITHOUT_A_DISPLAY
from ..engine.ecs.store import Store
from ..engine.scene.schema import scene_schema
from . import tumble
from .installers import default_installers
from .rig_report import report
from .sandbox import SandboxInstaller
from .sandbox.settings import TUNING as SANDBOX
from .user_game import installers_for

F = TypeVar("F", bound=Callable[..., Any])

_MISTAKE, _INTERRUPTED = 2, 130  # exit statuses

_game_option = click.option(
    "--game",
    metavar="MODULE_OR_FILE",
    help="Python code whose install(app) runs after the default installers, or whose "
    "`installers` list replaces them.",
)


def _window_options(command: F) -> F:
    options = (
        click.option(
            "--headless",
            is_flag=True,
            help=f"Open no window, and stop after --frames (default {FRAMES_WITHOUT_A_DISPLAY}).",
        ),
        click.option(
            "--frames",
            type=click.IntRange(0),
            metavar="N",
            help="Stop after N frames, each of exactly one fixed step.",
        ),
        click.option(
            "--screenshot",
            type=click.Path(dir_okay=False, path_type=Path),
            metavar="PNG",
            help="Save the last frame.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _play(app: App, headless: bool, frames: int | None, screenshot: Path | None) -> None:
    if screenshot and not screenshot.parent.is_dir():  # say so now, and not after an hour's play
        raise GambolError(f"--screenshot: there is no folder {screenshot.parent}.")
    # The libraries and the scene are here to stay. Unfrozen, each full collection would walk them
    # all: a stutter in the first frames, and a wait when the window has closed.
    gc.freeze()
    app.run(FRAMES_WITHOUT_A_DISPLAY if headless and frames is None else frames)
    if screenshot:
        app.screenshot(screenshot)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gambol")
def gambol() -> None:
    """Gambol: games as esper systems and scene files."""


@gambol.command()
@_window_options
def play(headless: bool, **options: Any) -> None:
    """Play the game that ships: knock over a few thousand bodies."""
    with App(*installers_for(None), tumble.install, headless=headless, title=tumble.TITLE) as app:
        app.load_scene(tumble.SCENE)
        if not headless:
            click.echo(tumble.CONTROLS)
        _play(app, headless, **options)


@gambol.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--demo", is_flag=True, help="Start with a scene to knock over.")
@_window_options
def sandbox(file: Path | None, demo: bool, headless: bool, **options: Any) -> None:
    """Spawn, grab and throw 2D bodies. FILE is opened if it exists, and is where Ctrl+S saves."""
    if demo and file and file.exists():
        raise GambolError(f"{file} exists. Open it without --demo, or name a new file.")
    physics = PhysicsSettings(substep_hz=SANDBOX.substep_hz)
    render = RenderSettings(antialiasing=0)  # its shapes smooth their own edges
    installers = *default_installers(physics, render=render), SandboxInstaller(file, demo)
    pace: Any = {"fixed_hz": SANDBOX.fixed_hz, "max_fps": None if headless else SANDBOX.max_fps}
    with App(*installers, headless=headless, title="Gambol sandbox", **pace) as app:
        _play(app, headless, **options)


@gambol.command()
@click.argument("scene", type=click.Path(path_type=Path))
@_game_option
@click.option("--json", "as_json", is_flag=True, help="Print the final state, and nothing else.")
@_window_options
def run(scene: Path, game: str | None, as_json: bool, headless: bool, **options: Any) -> None:
    """Run a scene file."""
    with (
        redirect_stdout(sys.stderr if as_json else sys.stdout),  # a game's prints are not JSON
        App(*installers_for(game), headless=headless, title=scene.stem) as app,
    ):
        app.load_scene(scene)
        _play(app, headless, **options)
        state = _report(app) if as_json else None
    if state:
        click.echo(json.dumps(state))


def _report(app: App) -> dict[str, Any]:
    store, poses = app.resource(Store), {}
    for name, entity in store.names.items():
        transform = store.world.entities[entity].get(Transform)
        if transform and entity not in store.world.dead:
            poses[name] = {
                "position": transform.world_position,
                "rotation": transform.world_rotation,
            }
    return {"frames": app.time.frame, "state_hash": app.state_hash(), "entities": poses}


@gambol.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@_game_option
def check(files: tuple[Path, ...], game: str | None) -> None:
    """Report every fault in scene files, without running them."""
    installers, faults = installers_for(game), []
    for file in files:
        with App(*installers, headless=True) as app:
            try:
                app.load_scene(file)
                click.echo(f"{file}: no faults")
            except GambolError as error:
                faults.append(str(error))
    if faults:
        raise GambolError("\n".join(faults))


@gambol.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.option(
    "--clip",
    multiple=True,
    metavar="NAME=SOURCE",
    help="A clip's name or file, as in walk=Walking.glb.",
)
@click.option("--height", default=1.8, help="The metres that it is scaled to.", show_default=True)
def rig(model: Path, clip: tuple[str, ...], height: float) -> None:
    """Report a character's bones, clips, facing and speeds, and print a prefab for it."""
    if bad := [each for each in clip if "=" not in each]:
        raise GambolError(f'--clip takes NAME=SOURCE, as in walk=Walking.glb, not "{bad[0]}".')
    click.echo(report(model, dict(each.split("=", 1) for each in clip), height), nl=False)


@gambol.command()
@_game_option
def schema(game: str | None) -> None:
    """Print the JSON Schema of scene files."""
    with redirect_stdout(sys.stderr):
        installers_for(game)  # importing a game defines its components
    click.echo(json.dumps(scene_schema(), indent=2))


@gambol.command()
@_game_option
def pipeline(game: str | None) -> None:
    """Print the systems of a frame, in running order."""
    with App(*installers_for(game), headless=True) as app:
        for phase, name in app.pipeline():
            click.echo(f"{phase.name:8}{name}")


def main() -> None:
    try:
        gambol.main(prog_name="gambol", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(_MISTAKE)
    except GambolError as error:
        click.echo(
            " ".join([str(error), *(f"({n})" for n in getattr(error, "__notes__", ()))]), err=True
        )
        sys.exit(_MISTAKE)
    except click.Abort:
        sys.exit(_INTERRUPTED)
