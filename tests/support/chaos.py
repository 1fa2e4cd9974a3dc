"""A game that does random things to its world. Run as a script, it prints a hash for each seed."""

import random
import sys
from contextlib import suppress

import esper
import numpy as np
from gambol.components import (
    Animator,
    BallSocket,
    BoneAttachment,
    Box,
    Capsule,
    Character,
    CharacterController,
    Circle,
    Collider,
    Distance,
    FootLock,
    Hinge,
    IKManager,
    Joint,
    Mesh,
    Model,
    Plane,
    Prismatic,
    Rect,
    RigidBody,
    Sphere,
    Spring,
    Transform,
    Weld,
)
from gambol.engine import App, GambolError, Phase
from gambol.game import default_installers

from support.bodies import listen
from support.shapes import MOVERS, box_mesh

BUILT = [*MOVERS.values(), box_mesh((3, 1, 2))]
ANIMATED = [Character, Character, Character, Animator, Model, FootLock, IKManager, BoneAttachment]


class Chaos:
    def __init__(self, app, seed):
        self.app, self.rng = app, random.Random(seed)
        self.stale = []  # handles whose entities are gone

    def vector(self, size):
        return [self.rng.uniform(-size, size) for _ in range(3)]

    def component(self, cls):
        rng = self.rng
        if cls is Transform:
            parent = self.anyone() if rng.random() < 0.2 else None
            return Transform(self.vector(3), rotation_deg=self.vector(180), parent=parent)
        if cls is RigidBody:
            return RigidBody(
                ccd=rng.random() < 0.3,
                velocity=self.vector(rng.choice([0, 5, 300])),
                kinematic=rng.random() < 0.2,
            )
        if cls is CharacterController:
            return CharacterController()
        if cls is Character:
            return Character(
                height=rng.choice([0.1, 1.8]), foot_lock=rng.choice(["contact", "velocity"])
            )
        if cls in (Animator, Model, FootLock, IKManager):
            return cls()
        if cls is BoneAttachment:
            return BoneAttachment("left_hand")
        if cls is Joint:
            ends = self.anyone(), rng.choice([None, self.anyone()])
            anchors = self.vector(rng.choice([0, 1])), self.vector(rng.choice([0, 1]))
            return Joint(self.joint_kind(), *ends, *anchors, rng.choice([1e4, 1e7, np.inf]))
        size = rng.choice([0.01, 0.3, 1, 1, 1, 4])
        plain = [
            Sphere(size),
            Box((size, 1, 0.5)),
            Capsule(size / 3, size),
            Circle(size),
            Rect((size, 1)),
        ]
        shape = rng.choice(plain * 5 + BUILT * 2 + [Plane()])
        if cls is Mesh:
            return Mesh(shape)
        return Collider(shape, restitution=rng.choice([0, 0, 1]), is_trigger=rng.random() < 0.2)

    def joint_kind(self):
        axis, limits = self.vector(1), self.rng.choice([None, sorted(self.vector(90)[:2])])
        driven = [cls(axis, limits, self.rng.choice([0, 9]), 1e4) for cls in (Hinge, Prismatic)]
        lines = [Distance(), Distance(max_length=2), Spring(1, 1e5, 10)]
        return self.rng.choice([*driven, *lines, BallSocket(), BallSocket(30, 10), Weld()])

    def anyone(self):
        return self.rng.choice([*esper.get_entities()] or [None])

    def act(self):
        rng, entity = self.rng, self.anyone()
        cls = rng.choice([Transform, RigidBody, Collider, Mesh, Joint, Joint, CharacterController])
        cls = rng.choice(ANIMATED) if rng.random() < 0.3 else cls
        with suppress(GambolError):  # a refusal is fine; what it leaves behind is checked
            if entity is None or rng.random() < 0.3:
                classes = [c for c in (Transform, RigidBody, Collider) if rng.random() < 0.85]
                esper.create_entity(*map(self.component, classes))
            else:
                rng.choice(self.changes(entity, cls))()

    def changes(self, entity, cls):
        rng, app = self.rng, self.app

        def setter(cls, name, value):
            return lambda: setattr(app.get(entity, cls), name, value)

        def through_columns():
            with app.columns(Transform, RigidBody) as (transform, body):
                transform.position[::3] += np.float32(0.1)
                self.act()
                body.velocity[::2] *= rng.choice([0.5, np.nan])

        def keep_the_handle_of_a_dead_body():
            self.stale.append(app.get(entity, RigidBody))
            esper.delete_entity(entity, immediate=True)

        def use_stale_handles():
            push = self.vector(1e6)
            for body in self.stale:
                body.velocity, body.kinematic = push, False
                with suppress(GambolError):
                    body.apply_impulse_at_point(push, push), body.wake()

        return [
            keep_the_handle_of_a_dead_body,
            use_stale_handles,
            lambda: esper.delete_entity(entity, immediate=rng.random() < 0.5),
            lambda: esper.add_component(entity, self.component(cls)),
            lambda: esper.try_remove_component(entity, cls),
            setter(Transform, "position", self.vector(rng.choice([0, 3, 3, 1e5]))),
            setter(Transform, "scale", [abs(part) for part in self.vector(rng.choice([0, 2, 2]))]),
            setter(Transform, "parent", rng.choice([None, self.anyone()])),
            setter(RigidBody, "kinematic", rng.random() < 0.5),
            setter(RigidBody, "mass", rng.choice([None, 1e-6, 1e9])),
            setter(RigidBody, "inertia_tensor", rng.choice([None, (1e-3, 1, 1e3)])),
            setter(RigidBody, "lock_rotation", rng.random() < 0.5),
            setter(RigidBody, "planar", rng.random() < 0.5),
            setter(Collider, "collision_mask", rng.choice([0, 1])),
            lambda: app.get(entity, RigidBody).move_to(self.vector(3)),
            lambda: app.get(entity, RigidBody).apply_force_at_point(
                self.vector(rng.choice([1e12, 1e30])), self.vector(3)
            ),
            setter(Collider, "is_trigger", rng.random() < 0.5),
            setter(Joint, "kind", self.joint_kind()),
            lambda: app.physics.ignore_pair(entity, self.anyone(), rng.random() < 0.8),
            lambda: app.get(entity, CharacterController).move(self.vector(9)),
            lambda: app.get(entity, Animator).play("jump", loop=False, speed=rng.uniform(-9, 9)),
            through_columns,
        ]


def check(app):
    for cls, names in (
        (Transform, ["position", "rotation"]),
        (RigidBody, ["velocity", "angular_velocity"]),
    ):
        held = esper.get_component(cls)
        with app.columns(cls) as (columns,):
            assert columns.entities.tolist() == [entity for entity, _ in held]
            for name in names:
                assert np.isfinite(getattr(columns, name)).all(), name
                assert getattr(columns, name).tolist() == [[*getattr(c, name)] for _, c in held]
    for entity, (animator, _) in esper.get_components(Animator, Model):
        assert np.isfinite(animator.bone_position("left_toe")).all(), entity


def check_pairing(heard):
    """`heard` is all of a game whose entities have then been deleted."""
    inside = set()
    for moment, event in heard:
        pair = type(event), event.a, event.b
        assert (pair in inside) == (moment != "enter"), (moment, event)
        assert np.isfinite(np.hstack(event)).all(), event
        inside ^= {pair} if moment != "stay" else set()
    assert not inside


def ask(app):
    rays = np.random.default_rng(0).normal(size=(2, 50, 3))
    hits = app.physics.raycast_batch(rays[0] * 3, rays[1], include_triggers=True)
    return [part.tobytes() for part in hits], app.physics.overlap(Sphere(2), (0, 0, 0))


def play(seed, frames=300):
    with App(*default_installers(), headless=True) as app:
        chaos = Chaos(app, seed)
        esper.create_entity(Transform((0, -4, 0)), Collider(Plane()))
        for phase in Phase.FIXED, Phase.UPDATE:
            app.add_system(lambda dt: chaos.act(), phase, when=lambda: app.time.frame % 150 < 90)
        heard = listen(app, "trigger", "collision")
        for name in "collision-enter", "collision-exit", "trigger-enter":
            app.events.on(f"physics:{name}", lambda _: chaos.rng.random() < 0.05 and chaos.act())
        app.step(frames // 2)
        snapshot, dice, first_half = app.snapshot(), chaos.rng.getstate(), [*heard]
        chaos.stale.clear()
        heard.clear()
        seen = ask(app)
        for _ in range(frames // 2):
            app.step()
            check(app)
            ask(app)  # which must change nothing
        end, events = app.state_hash(), repr(heard)
        chaos.stale.clear()  # going back brings their entities to life
        app.restore(snapshot)
        assert ask(app) == seen
        chaos.rng.setstate(dice)
        heard.clear()
        app.step(frames // 2)
        assert (app.state_hash(), repr(heard)) == (end, events)
        chaos.act = lambda: None
        for entity in [*esper.get_entities()]:
            esper.delete_entity(entity)
        app.step(2)
        check_pairing(first_half + heard)
        return end


if __name__ == "__main__":
    with App(*default_installers(), headless=True) as warm_up:
        warm_up.precompile()
    for number in sys.argv[1:]:
        print(play(int(number)))
