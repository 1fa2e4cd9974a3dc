"""Gives an app its screen."""

from ...engine import App, RenderSettings
from ...engine.display import WindowRequest
from ...engine.ecs.store import Store
from ...engine.kernel.jit import KernelList
from ...engine.render.debug_lines import sketch_world
from ...engine.render.draw_list import KERNELS
from ...engine.render.screen import Screen
from ..animation.troupe import Troupe
from ..camera.viewpoint import Viewpoint
from .debug import DebugView


def add_screen(app: App, settings: RenderSettings) -> None:
    screen = Screen(app.resource(WindowRequest), settings, app.input, on_close=app.quit)
    app.add_resource(screen, snapshot=False)
    app.add_resource(Viewpoint(app.resource(Store)), snapshot=False)
    Troupe.of(app)
    app.add_resource(DebugView(), snapshot=False)
    app.resource(KernelList).extend((*KERNELS, sketch_world))
