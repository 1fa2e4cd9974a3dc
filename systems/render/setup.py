"""Gives an app its screen."""

from ...engine import App, RenderSettings, Viewport
from ...engine.display import WindowRequest
from ...engine.ecs.store import Store
from ...engine.kernel.jit import KernelList
from ...engine.render.debug_lines import sketch_world
from ...engine.render.draw_list import KERNELS
from ...engine.render.screen import Screen
from ...engine.ui import UI, Sketchpad
from ..animation.troupe import Troupe
from ..camera.viewpoint import Viewpoint
from .debug import DebugView


def add_screen(app: App, settings: RenderSettings) -> None:
    screen = Screen(app.resource(WindowRequest), settings, app.input, on_close=app.quit)
    app.add_resource(screen, snapshot=False)
    store = app.resource(Store)
    viewpoint = app.add_resource(Viewpoint(store), snapshot=False)
    viewport = Viewport(lambda: viewpoint.view(screen.size), lambda: screen.scale)
    for resource in viewport, UI(store, app.input, viewport), Sketchpad(app.time):
        app.add_resource(resource, snapshot=False)
    Troupe.of(app)
    app.add_resource(DebugView(), snapshot=False)
    app.resource(KernelList).extend((*KERNELS, sketch_world))
