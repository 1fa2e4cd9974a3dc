"""The `gambol` command."""

import gc
import io
import json
import secrets
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import click

from ..components import Transform
from ..engine import App, DialogError, GambolError, PhysicsSettings, RenderSettings
from ..engine.app import FRAMES_WITHOUT_A_DISPLAY, Installer
from ..engine.ecs.store import Store
from ..engine.scene.schema import scene_schema
from ..systems import DialogSession
from . import tumble
from .installers import default_installers
from .rig_report import report
from .sandbox import SandboxInstaller
from .sandbox.settings import TUNING as SANDBOX
from .talk import notes_on
from .talk import talk as talk_in_terminal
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
    """Report every fault in scene files and Yarn scripts, without running them."""
    installers, faults = installers_for(game), []
    scripts = [file for file in files if file.suffix.lower() == ".yarn"]
    for file in files:
        try:
            try:
                notes = _check(installers, [file], file in scripts)
            except DialogError as error:
                notes = _check_among(installers, scripts, error)
            click.echo("\n".join([*notes, f"{file}: no faults"]))
        except GambolError as error:
            faults.append(str(error))
    if faults:
        raise GambolError("\n".join(faults))


def _check(installers: list[Installer], files: list[Path], is_script: bool) -> list[str]:
    with App(*installers, headless=True) as app:
        if is_script:
            app.resource(DialogSession).load(*files)
        else:
            app.load_scene(*files)
        session = app._resources.find(DialogSession)
        return [*notes_on(session)] if session else []


def _check_among(installers: list[Installer], scripts: list[Path], alone: DialogError) -> list[str]:
    """A script may need the others' variables and nodes."""
    try:
        if len(scripts) > 1:
            _check(installers, scripts, is_script=True)
            return []
    except GambolError:
        pass
    raise alone


@gambol.command()
@click.argument("scripts", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--node", default="Start", show_default=True, help="Of the first script.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="A variable's value or a quest's state, as in gold=5 or apples=ready.",
)
@click.option("--seed", type=click.IntRange(0), help="Makes its random numbers repeat.")
@_game_option
def talk(
    scripts: tuple[Path, ...],
    node: str,
    settings: tuple[str, ...],
    seed: int | None,
    game: str | None,
) -> None:
    """Play a Yarn script in the terminal. Further SCRIPTS lend it their nodes and variables."""
    seed = secrets.randbits(32) if seed is None else seed
    with App(*installers_for(game), headless=True, seed=seed) as app:
        talk_in_terminal(app, scripts, node, settings)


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
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a script's letters
        sys.stdout.reconfigure(errors="replace")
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
