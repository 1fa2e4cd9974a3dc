"""pyglet's own controller, on a made-up device."""

from support.processes import output

SCRIPT = """
import pyglet
pyglet.options.shadow_window = False
from pyglet.input import base, controller
from gambol.engine import App
from gambol.engine.render.gamepads import Gamepads

class Device(base.Device):
    controls = [base.Button("a"), *(base.AbsoluteAxis(name, -100, 100) for name in "xy")]
    get_controls = lambda self: self.controls

mapping = controller._parse_mapping("0,Made up,a:b0,leftx:a0,lefty:a1")
pad, (button, x, y) = base.Controller(Device(None, "made up"), mapping), Device.controls
with App(headless=True) as app:
    pads = Gamepads(app.input)
    pads.on_connect(pad)

    def frame():
        pads.poll()
        app.step()
        way = app.input.vector(*(f"left_stick_{w}" for w in ("left", "right", "down", "up")))
        print(app.input.pressed("pad_a"), app.input.held("pad_a"), *(round(v, 2) for v in way))

    button.value = True; button.value = False; x.value = 10; frame()
    x.value = 0; y.value = -60; button.value = True; frame()
    pads.on_disconnect(pad); frame()
    pads.close()
"""


def test_taps_dead_zone_and_unplugging(display):
    assert output("-c", SCRIPT, DISPLAY=display).splitlines() == [
        "True False 0.0 0.0",
        "True True 0.0 0.5",
        "False False 0.0 0.0",
    ]
