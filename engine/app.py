"""The app: one world, its resources, and the frame that runs its systems."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

import esper
import numpy as np
from numpy.typing import NDArray

from . import snapshot as snapshots
from .clock import CLOCK, Time
from .display import Display, WindowRequest, save_image
from .ecs.columns import open_columns
from .ecs.domains import TEXT
from .ecs.store import Store
from .errors import GambolError, InvalidValueError, UnknownNameError
from .events import Events
from .input import Input
from .kernel.backup import copy_past_cache
from .kernel.jit import KernelList, precompile
from .loop import Loop
from .maths import VectorLike
from .maths.domains import FLAG, NOT_NEGATIVE, POSITIVE, Integer, Number, Optional
from .physics.world import PhysicsWorld
from .pipeline import Phase, Pipeline
from .render.viewport import Viewport
from .resources import Resources
from .scene.stage import Stage
from .scene.writer import write_scene
from .ui.screen import UI
from .ui.sketchpad import Sketchpad

if TYPE_CHECKING:
    from .snapshot import Snapshot

T = TypeVar("T")

FRAMES_WITHOUT_A_DISPLAY = 300  # five seconds of game at 60 Hz: enough to show that it works
_FRAME_COUNT = Integer(0)


class HasInstall(Protocol):
    def install(self, app: App, /) -> None: ...


Installer = Callable[["App"], object] | HasInstall | type[HasInstall]


class App:
    """A game. Each installer is a function of the app, or has an `install(app)` method.

    The app owns an esper world, and makes it current when it is made, entered or stepped.
    Leaving a `with` block closes the app and goes back to the world before.

    >>> with App(headless=True) as app:
    ...     app.add_system(lambda dt: print(round(dt, 3)), Phase.FIXED)
    ...     app.step(dt=1 / 30)
    0.017
    0.017
    """

    def __init__(
        self,
        *installers: Installer,
        headless: bool = False,
        size: tuple[int, int] = (1280, 720),
        title: str = "Gambol",
        fixed_hz: float = 60,
        max_fps: float | None = None,
        seed: int = 0,
    ) -> None:
        window = WindowRequest.checked(size, TEXT.check(title, "title"))
        self._headless = FLAG.check(headless, "headless")
        self._max_fps = Optional(POSITIVE).check(max_fps, "max_fps")
        self.time = Time(Number(1, 10_000).check(fixed_hz, "fixed_hz"))
        self.input = Input()
        self.rng = np.random.default_rng(Integer(0).check(seed, "seed"))
        """A seeded numpy generator, which snapshots and the state hash include."""

        self._store = Store(self.time)
        self._world_before = esper.current_world
        self._store.world.make_current()
        self.events = Events(self._store.world)
        self._stage = Stage(self._store)
        self._resources = Resources()
        self._pipeline = Pipeline(self._resources)
        self._loop = Loop(self._store, self.input, self._pipeline)
        for resource in (
            self,
            self.events,
            self._store,
            self._stage,
            window,
            KernelList([copy_past_cache]),
        ):
            self.add_resource(resource, snapshot=False)
        for resource in self.time, self.input, self.rng:
            self.add_resource(resource)
        try:
            for installer in installers:
                self._install(installer)
            self._pipeline.seal()
        except BaseException:
            self.close()
            raise

    def _install(self, installer: Any) -> None:
        if isinstance(installer, type) and hasattr(installer, "install"):
            installer = installer()
        install = getattr(installer, "install", installer)
        if not callable(install):
            if isinstance(installer, list | tuple):
                raise InvalidValueError("Unpack a list with *, as in App(*default_installers()).")
            raise InvalidValueError(
                f"An installer is a function of the app, or has install(app); not {installer!r}."
            )
        install(self)

    def __enter__(self) -> Self:
        self._require_open()
        if esper.current_world != self._store.world.name:
            self._world_before = esper.current_world
            self._store.world.make_current()
        return self

    def __exit__(self, *exception: object) -> None:
        self._store.world.make_current()  # so that closing goes back to the world before
        self.close()

    # Systems and resources

    def add_system(
        self,
        system: Any,
        phase: Phase = Phase.UPDATE,
        before: Any = None,
        after: Any = None,
        when: Callable[..., object] | None = None,
    ) -> None:
        """Run a processor class or instance, or a function of `dt`, in every frame.

        Its other parameters, and those of `when`, get resources by their annotated type. `before`
        and `after` name a system of the same phase, by class or name, to run right next to.
        """
        with self._own_world():
            self._pipeline.add(system, phase, before, after, when)

    def remove_system(self, system: Any) -> None:
        """Take out a system, given as it was added, or by its class or name."""
        self._pipeline.remove(system)

    def pipeline(self) -> list[tuple[Phase, str]]:
        """The systems' names in running order."""
        return [(phase, entry.name) for phase in Phase for entry in self._pipeline.order[phase]]

    def add_resource(self, resource: T, *, snapshot: bool = True) -> T:
        """Share an object with the systems that ask for its type, and return it.

        `snapshot=False` keeps one that is not game state, such as a socket, out of snapshots.
        """
        self._resources.add(resource, snapshot)
        return resource

    def resource(self, cls: type[T]) -> T:
        return self._resources.get(cls)

    @property
    def physics(self) -> PhysicsWorld:
        if PhysicsWorld not in self._resources.by_type:
            raise UnknownNameError("This app has no PhysicsWorld: it needs the PhysicsInstaller.")
        return self._resources.by_type[PhysicsWorld]

    # Entities

    def load_scene(self, path: str | os.PathLike[str]) -> dict[str, int]:
        """Add a scene file's entities, and return those with a name. It is all or nothing."""
        with self._own_world():
            return self._stage.load(path)

    def save_scene(
        self, path: str | os.PathLike[str], entities: Iterable[int] | None = None
    ) -> None:
        """Write some entities, or all, and the settings as a scene file. It is all or nothing."""
        with self._own_world():
            write_scene(self._store, self._stage.sections(entities is None), path, entities)

    def spawn(
        self,
        prefab: str,
        position: VectorLike | None = None,
        *,
        rotation: VectorLike | None = None,
        rotation_deg: VectorLike | float | None = None,
        name: str | None = None,
    ) -> int:
        """Make an entity from a prefab of a scene that has been loaded."""
        pose = {"position": position, "rotation": rotation, "rotation_deg": rotation_deg}
        with self._own_world():
            return self._stage.spawn(prefab, {k: v for k, v in pose.items() if v is not None}, name)

    def find(self, name: str) -> int:
        """The entity with this name. `UnknownNameError` if there is none."""
        return self._store.find(name)

    def name(self, entity: int, name: str) -> None:
        """Give an entity a name for `find` and `get`, in place of any that it has."""
        self._stage.rename(entity, TEXT.check(name, "name"))

    def get(self, entity_or_name: int | str, cls: type[T]) -> T:
        """An entity's component. `UnknownNameError` if it has none."""
        entity = self.find(entity_or_name) if isinstance(entity_or_name, str) else entity_or_name
        if (components := self._store.world.entities.get(entity)) is None:
            raise UnknownNameError(f"There is no entity {entity}.")
        if cls not in components:
            if not isinstance(cls, type):
                raise InvalidValueError(f"get takes a component class, not {cls!r}")
            raise UnknownNameError(f"There is no {cls.__name__} on {self._store.describe(entity)}.")
        return components[cls]

    def columns(self, first: type, /, *others: type) -> AbstractContextManager[tuple[Any, ...]]:
        """The fields of every entity that has all these components, as numpy arrays.

        Use it in a `with` block, which gives one set of arrays for each class, in entity order.
        Writes are checked when the block ends; after an error, none of them count.
        """
        self._require_open()
        return open_columns(self._store, (first, *others))

    # Determinism

    def snapshot(self) -> Snapshot:
        """The game's whole state, except for what systems keep in their own attributes."""
        return snapshots.capture(self._store, self._resources)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot. Components that exist then and now stay the same objects."""
        self._require_open()
        snapshots.restore(self._store, self._resources, snapshot)

    def state_hash(self) -> str:
        """A digest of the game's state, which is the same in every process that has that state."""
        return snapshots.state_hash(self._store, self._resources)

    # Running

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height in pixels, which follow the window."""
        return (self._resources.find(Display) or self.resource(WindowRequest)).size

    @size.setter
    def size(self, size: tuple[int, int]) -> None:
        self._of_the_screen(Display).resize(WindowRequest.checked(size, "").size)

    @property
    def viewport(self) -> Viewport:
        return self._of_the_screen(Viewport)

    @property
    def ui(self) -> UI:
        return self._of_the_screen(UI)

    @property
    def draw(self) -> Sketchpad:
        return self._of_the_screen(Sketchpad)

    def _of_the_screen(self, cls: type[T]) -> T:
        if (found := self._resources.find(cls)) is None:
            raise UnknownNameError(f"This app has no {cls.__name__}: it needs the RenderInstaller.")
        return found

    @property
    def paused(self) -> bool:
        """Skips `FIXED`, and gives the other phases a `dt` of zero."""
        return self._loop.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._loop.paused = FLAG.check(paused, "paused")

    @property
    def time_scale(self) -> float:
        """Game seconds in each real second."""
        return self._loop.time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._loop.time_scale = Number(0, 1000).check(scale, "time_scale")

    def precompile(self) -> None:
        """Load all kernels now, and not at their first use. `run` does this before it starts."""
        precompile(self.resource(KernelList))

    def step(self, frames: int = 1, dt: float | None = None) -> None:
        """Run whole frames without waiting. By default each holds exactly one fixed step."""
        frames = _FRAME_COUNT.check(frames, "frames")
        dt = self.time.fixed_dt if dt is None else NOT_NEGATIVE.check(dt, "dt")
        window = self._open_window()
        for _ in range(frames):
            self._loop.frame(dt, CLOCK.longest_frame, window)

    def run(self, frames: int | None = None) -> None:
        """Run in real time until `quit`, or until the window is closed.

        Given `frames`, it stops after that many at the latest. Each then holds one fixed step, so
        that the run can be repeated, and without a window it does not wait between them.
        """
        frames = Optional(_FRAME_COUNT).check(frames, "frames")
        window = self._open_window()
        if window is None and not self._headless and self._resources.find(Display):
            frames = FRAMES_WITHOUT_A_DISPLAY if frames is None else frames
            print(f"There is no display: running {frames} frames headless.", file=sys.stderr)
        self.precompile()
        self._loop.run(frames, self._max_fps, window)

    def step_once(self) -> None:
        """While paused, let the next frame run one fixed step."""
        self._loop.owes_a_step = True

    def quit(self) -> None:
        """Make `run` return after this frame."""
        self._loop.quitting = True

    def screenshot(self, path: str | os.PathLike[str] | None = None) -> NDArray[np.uint8]:
        """Draw the game as it stands, and return (height, width, 3) pixels. It needs no window."""
        if (display := self._resources.find(Display)) is None:
            raise GambolError("This app cannot draw: it needs the RenderInstaller.")
        with self._own_world():
            self._loop.draw(display, 0.0)
        pixels = display.read_pixels()
        if path is not None:
            save_image(pixels, path)
        return pixels

    def close(self) -> None:
        """Close the window, and give up the esper world. Closing twice does no harm."""
        if not self._store.closed and (display := self._resources.find(Display)):
            display.close()
        self._store.closed = True
        self._store.world.close(self._world_before)

    def _require_open(self) -> None:
        if self._store.closed:
            raise GambolError("This App has been closed.")

    def _own_world(self) -> AbstractContextManager[None]:
        self._require_open()
        return self._store.world.current()

    def _open_window(self) -> Display | None:
        self._require_open()
        display = None if self._headless else self._resources.find(Display)
        if display is None or not display.available():
            return None
        if not display.is_open:
            self.precompile()  # first, or the new window would stand frozen
            display.open()
        return display
