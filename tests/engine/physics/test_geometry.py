"""The broad and narrow phases against brute force."""

import random
from itertools import combinations

import esper
import numpy as np
import pytest
from gambol.components import Box, Capsule, Sphere
from gambol.engine import Quat, Vec3

from support.bodies import solid

KINDS = {
    "box": lambda rng: Box([rng.uniform(0.2, 2) for _ in range(3)]),
    "capsule": lambda rng: Capsule(rng.uniform(0.1, 0.4), rng.uniform(0.9, 2.5)),
    "sphere": lambda rng: Sphere(rng.uniform(0.1, 1)),
}


def core_and_radius(shape):
    """Every shape is a box, perhaps flat, with a layer around it."""
    if isinstance(shape, Box):
        return np.array(shape.size) / 2, 0
    return np.array(
        [0, getattr(shape, "height", 2 * shape.radius) / 2 - shape.radius, 0]
    ), shape.radius


def distance(first, second):
    """Projecting onto each core in turn converges on their closest points."""
    cores = [core_and_radius(thing.collider.shape) for thing in (first, second)]
    axes = [np.array([t.transform.rotation * axis for axis in np.eye(3)]) for t in (first, second)]
    centres = [np.array(thing.position) for thing in (first, second)]
    points = [centres[0], centres[1]]
    for _ in range(3000):
        before = points[0]
        for side in 0, 1:
            own = np.clip(
                axes[side] @ (points[1 - side] - centres[side]), -cores[side][0], cores[side][0]
            )
            points[side] = centres[side] + own @ axes[side]
        if np.abs(points[0] - before).max() < 1e-8:
            break
    return np.linalg.norm(points[0] - points[1]) - cores[0][1] - cores[1][1]


@pytest.mark.parametrize("mover", KINDS)
@pytest.mark.parametrize("target", KINDS)
def test_shape_driven_into_another_stops_just_as_they_touch(make_app, target, mover):
    """A frictionless bead that cannot turn is deflected, so look at the step of its first hit."""
    app, rng = make_app(gravity=(0, 0, 0)), random.Random(target + mover)
    pairs = []
    for number in range(25):
        place = Vec3(20 * number, 0, 0)
        turns = [Quat(*(rng.gauss(0, 1) for _ in range(4))).normalized() for _ in range(3)]
        way = turns[2] * (1, 0, 0)
        still = solid(KINDS[target](rng), place, rotation=turns[0], static=True, friction=0)
        fields = {"rotation": turns[1], "velocity": way * -1, "lock_rotation": True}
        pairs.append((still, solid(KINDS[mover](rng), place + way * 3.6, **fields)))
    gaps = []
    for _ in range(220):
        before = [moving.body.velocity for _, moving in pairs]
        app.step()
        hit = [
            p
            for p, old in zip(pairs, before, strict=True)
            if p[1].body.velocity.distance(old) > 0.01
        ]
        gaps += [distance(*pair) for pair in hit]
        pairs = [pair for pair in pairs if pair not in hit]
    assert len(gaps) == 25
    assert min(gaps) > -0.001
    assert max(gaps) < 0.006  # the solver looks one sub-step ahead, which is 4 mm


@pytest.mark.parametrize("seed", range(3))
def test_contacts_are_exactly_the_pairs_whose_padded_boxes_overlap(make_app, seed):
    app, rng = make_app(gravity=(0, 0, 0)), random.Random(seed)

    def somewhere(size=8):
        return [rng.uniform(-size, size) for _ in range(3)]

    def spawn():
        motion = {"static": True} if rng.random() < 0.3 else {"velocity": somewhere(3)}
        return solid(rng.choice([*KINDS.values()])(rng), somewhere(), **motion)

    things = [spawn() for _ in range(150)]
    for _ in range(40):
        for _ in range(3):
            esper.delete_entity(things.pop(rng.randrange(len(things))).entity)
            things.append(spawn())
            rng.choice(things).transform.position = somewhere()
        app.step(2)
        tables = app.physics._simulation.memory.tables
        rows = {thing.transform._row: thing.body is not None for thing in things}
        lower, upper = (tables["colliders"][name][:, :3] for name in ("lower", "upper"))
        overlap = (lower[:, None] <= upper).all(axis=2)
        expected = [
            (a, b)
            for a, b in combinations(sorted(rows), 2)
            if (rows[a] or rows[b]) and overlap[a, b] and overlap[b, a]
        ]
        contacts = tables["contacts"][tables["used"] == 1]
        assert sorted(tuple(sorted(pair)) for pair in contacts[["a", "b"]].tolist()) == expected
