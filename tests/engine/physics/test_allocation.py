"""A run that has settled allocates nothing.

A kernel cannot allocate: the compiler refuses one that calls anything outside itself. So it is
enough that no table has had to grow, and that Python holds on to nothing.
"""

import gc
import sys
import tracemalloc

import esper
import numpy as np
from gambol.components import (
    BallSocket,
    Box,
    CharacterController,
    Hinge,
    Sphere,
    Spring,
    Transform,
)

from support.bodies import join, solid, terrain
from support.shapes import MOVERS


def test_settled_run_of_steps_rays_joints_and_events_grows_nothing(make_app):
    app, heard = make_app(sleep=False), set()
    solid(terrain(20, 20, lambda x, z: (x * x + z * z) / 10), static=True)
    paddle = solid(Box((4, 0.5, 0.2)), (0, 0.8, 0))
    join(Hinge((0, 1, 0), motor_speed_deg=90, max_motor_torque=1e5), paddle, anchor_b=(0, 0.8, 0))
    things = [solid(shape, (1.5, 2 + i, 0.5), ccd=True) for i, shape in enumerate(MOVERS.values())]
    join(Spring(1, 500), things[0], things[1])
    join(BallSocket(), solid(position=(0, 9, 2)), anchor_a=(0, 0, -2), anchor_b=(0, 9, 0))
    solid(Sphere(2), (2, 0, 0), static=True, is_trigger=True)
    esper.create_entity(Transform((0, 4, 4)), CharacterController())
    for name in "trigger-stay", "collision-stay", "collision-exit":
        app.events.on(f"physics:{name}", lambda event, name=name: heard.add(name))
    origins = np.random.default_rng(0).uniform(-3, 3, (50, 3)) + (0, 9, 0)

    def play(frames):
        for _ in range(frames):
            app.step()
            assert app.physics.raycast((0, 20, 0), (0, -1, 0), ignore=[paddle.entity])
            assert app.physics.sphere_cast((0, 20, 0), 0.5, (0, -1, 0))
            assert app.physics.raycast_batch(origins, (0, -1, 0)).entity.all()
        tables = app.physics._simulation.memory.tables
        own = {name: table for name, table in tables.items() if not name.startswith("query.")}
        addresses = {name: table.ctypes.data for name, table in own.items()}
        gc.collect()
        sys._clear_type_cache()  # it holds on to attribute names, such as those `ctypes` just made
        return addresses

    tracemalloc.start()
    try:
        settled = play(300)
        play(1)
        before = tracemalloc.get_traced_memory()[0]
        unmoved = play(2000) == settled
        growth = tracemalloc.get_traced_memory()[0] - before
    finally:
        tracemalloc.stop()
    assert unmoved
    assert growth < 2000  # less than a byte a frame
    assert len(heard) == 3
