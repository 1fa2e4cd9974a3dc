"""Things that a game should not do. As a script it does them all, for the checked mode."""

from contextlib import suppress

import esper
import numpy as np
from gambol.components import (
    Animator,
    BallSocket,
    Box,
    CharacterController,
    Collider,
    Distance,
    Joint,
    RigidBody,
    Sphere,
    Transform,
)
from gambol.engine import App, GambolError
from gambol.game import default_installers, spawn_character

from support.bodies import ground, join, solid
from support.chaos import ask, check
from support.shapes import MOVERS


def a_thousand_bodies_at_one_point(app):
    for index in range(1000):
        solid(Box() if index % 2 else Sphere(), (0, 5, 0))
    app.step(3)
    for entity, _ in esper.get_component(RigidBody)[9:]:
        esper.delete_entity(entity)


def bodies_far_away(app):
    for far in 1e5, -1e9:
        for shape in MOVERS.values():
            join(Distance(), solid(shape, (far, 1, far), ccd=True), solid(shape, (far, 1.5, 0)))


def huge_forces(app):
    things = [solid(shape, (0, 0.5 + n, 0), mass=1e-6) for n, shape in enumerate(MOVERS.values())]
    join(BallSocket(), things[0], things[1])
    for size in (10.0**power for power in range(9, 39)):
        for thing in things:
            with suppress(GambolError):
                thing.body.apply_force_at_point((size, -size, 1), (1e6, 0, 0))
                thing.body.apply_impulse_at_point((-size, size, 1), (0, 0, 1))
        app.step()


def nan_through_every_column(app):
    for cls in Transform, RigidBody, Collider, Joint, CharacterController, Animator:
        for name in cls._columns:
            for poison in np.nan, np.inf, -1, 2**31 - 1:
                with suppress(GambolError, AttributeError, ValueError, OverflowError):
                    snapshot = app.snapshot()
                    with app.columns(cls) as (columns,):
                        getattr(columns, name)[...] = poison
                    app.step(2), check(app), app.restore(snapshot)


def views_that_outlive_their_block(app):
    with app.columns(Transform) as (transform,):
        kept, part = transform.position, transform.position[:]
    with suppress(ValueError):
        kept[...] = np.nan
    for _ in range(300):  # the columns move
        solid(position=(9, 9, 9), static=True)
    part[...] = np.nan


def going_back_from_a_handler(app):
    snapshot, times = app.snapshot(), iter(range(5))
    app.events.on("physics:collision-enter", lambda _: next(times, 0) and app.restore(snapshot))
    app.step(200)


def a_closed_app(app):
    with App(*default_installers(), headless=True) as gone:
        thing, hero = solid(), spawn_character(gone)
        animator, physics, snapshot = gone.get(hero, Animator), gone.physics, gone.snapshot()
        gone.step(), physics.raycast((0, 9, 0), (0, -1, 0))
    for call in (
        *(gone.step, gone.snapshot, gone.state_hash, gone.screenshot, thing.body.wake),
        lambda: gone.restore(snapshot),
        lambda: ask(gone),
        lambda: physics.raycast((0, 9, 0), (0, -1, 0)),
        lambda: physics.touching(thing.entity),
        lambda: setattr(physics, "gravity", (0, 1, 0)),
        lambda: thing.body.apply_impulse((1, 0, 0)),
        lambda: animator.bone_position("head"),
        lambda: esper.create_entity(Transform(), thing.body, thing.collider),
        lambda: physics.raycast((0, 9, 0), (0, -1, 0)),
        lambda: app.restore(snapshot),
    ):
        with suppress(GambolError):
            call()


ABUSES = (
    a_thousand_bodies_at_one_point,
    bodies_far_away,
    huge_forces,
    nan_through_every_column,
    views_that_outlive_their_block,
    going_back_from_a_handler,
    a_closed_app,
)


def commit(abuse):
    with App(*default_installers(), headless=True) as app:
        ground()
        bystander = solid(position=(50, 0.5, 0), can_sleep=False)
        join(BallSocket(), solid(position=(40, 2, 0)), anchor_a=(1, 0, 0), anchor_b=(41, 2, 0))
        spawn_character(app, position=(45, 0, 0))
        solid(position=(30, 1, 0))
        abuse(app)
        for _ in range(30):
            app.step(), check(app), ask(app)
        if abuse is not a_closed_app:
            assert bystander.position.distance((50, 0.5, 0)) < 0.01, abuse.__name__
        return app.state_hash()


if __name__ == "__main__":
    for each in ABUSES:
        print(commit(each), flush=True)
