from dataclasses import dataclass, field

import esper
import numpy as np
import pytest
from gambol.components import Collider, Mesh, RigidBody, Transform
from gambol.engine import Entity, GambolError, InvalidValueError, Quat, Vec2, Vec3, component
from pytest import approx

from support.bodies import solid


@component(columns=True)
class Drift:
    velocity: Vec3 = Vec3(1, 0, 0)
    age: float = 0.0
    status: int = 0
    lit: bool = True
    leader: Entity | None = None
    notes: list[str] = field(default_factory=list)

    def speed(self):
        return self.velocity.length


@pytest.fixture(params=["lined up", "scattered"])
def drifters(request, app):
    entities = []
    for number in range(5):
        entities.append(esper.create_entity(Transform((number, 0, 0)), Drift((0, number, 0))))
        if request.param == "scattered":
            esper.create_entity(Transform((-1, -1, -1)))
    return entities


def positions(app, entities):
    return [app.get(entity, Transform).position for entity in entities]


def test_column_component_is_still_a_dataclass(bare_app):
    drift = Drift([0, 3, 4], status=2**40, notes=["a"])
    for _ in "off an entity", "on one":
        assert drift == Drift(Vec3(0, 3, 4), 0.0, 2**40, True, None, ["a"])
        assert drift.speed() == 5
        if drift._table is None:
            esper.create_entity(drift)
    with pytest.raises(InvalidValueError, match=r"Drift\.age"):
        drift.age = float("nan")
    with pytest.raises(AttributeError, match="aeg"):
        drift.aeg = 1


def test_plain_component_turns_sequences_into_vectors():
    @component
    class Heading:
        way: Vec2
        turn: Quat | None = None

    heading = Heading([3, 4])
    heading.turn = np.array([0, 0, 0, 2])
    assert (heading.way.length, heading.turn) == (5, Quat())
    with pytest.raises(InvalidValueError, match=r"Heading\.way"):
        heading.way = (1, 2, 3)


def test_writes_reach_the_handles(app, drifters):
    with app.columns(Transform, Drift) as (transform, drift):
        assert transform.entities.tolist() == drifters
        assert (transform.position.shape, transform.position.dtype) == ((5, 3), np.float32)
        transform.position += drift.velocity * 2
        transform.rotation[1] = (0, 3, 0, 0)
        drift.age = 9
        drift.lit[::2] = False
    assert positions(app, drifters) == [(n, 2 * n, 0) for n in range(5)]
    assert app.get(drifters[1], Transform).rotation == (0, 1, 0, 0)
    assert [(d.age, d.lit) for _, d in esper.get_component(Drift)] == [
        (9, n % 2 == 1) for n in range(5)
    ]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("position", np.nan),
        ("position", np.inf),
        ("scale", -1),
        ("rotation", 0),
        ("rotation", np.nan),
    ],
)
def test_bad_value_is_named_and_no_write_counts(app, drifters, name, value):
    before = app.state_hash()
    with (
        pytest.raises(InvalidValueError, match=rf"Transform\.{name} of entity {drifters[3]}"),
        app.columns(Transform, Drift) as (transform, drift),
    ):
        drift.age += 1
        transform.position += 1
        getattr(transform, name)[3] = value
    assert app.state_hash() == before


def test_error_in_the_block_undoes_its_writes(app, drifters):
    before = app.state_hash()
    with pytest.raises(ZeroDivisionError), app.columns(Transform, Drift) as (transform, _):
        transform.position += 1
        raise ZeroDivisionError
    assert app.state_hash() == before


def test_entities_may_come_and_go_inside_the_block(app, drifters):
    with app.columns(Transform, Drift) as (transform, _):
        position = transform.position
        position += 10
        esper.delete_entity(drifters[0], immediate=True)
        newcomers = [esper.create_entity(Transform((7, 7, 7)), Drift()) for _ in range(200)]
        position += 10
    assert positions(app, drifters[1:]) == [(n + 20, 20, 20) for n in range(1, 5)]
    assert set(positions(app, newcomers)) == {(7, 7, 7)}
    with app.columns(Drift) as (drift,):
        assert drift.entities.tolist() == drifters[1:] + newcomers


def test_field_first_used_after_a_deletion_still_matches_the_entities(app, drifters):
    with app.columns(Transform, Drift) as (transform, _):
        esper.delete_entity(drifters[0], immediate=True)
        newcomer = esper.create_entity(Transform((7, 7, 7)), Drift())
        transform.position += 10
    assert positions(app, [newcomer, drifters[1]]) == [(7, 7, 7), (11, 10, 10)]


def test_write_through_a_handle_inside_the_block_is_kept(app, drifters):
    with app.columns(Transform, Drift) as (transform, _):
        transform.position[0] = (5, 5, 5)
        app.get(drifters[1], Transform).position = (6, 6, 6)
    assert positions(app, drifters[:2]) == [(5, 5, 5), (6, 6, 6)]


def test_unchecked_value_never_reaches_a_kernel(app):
    crate = solid()
    with app.columns(RigidBody) as (body,):
        body.velocity[0] = np.nan
        app.step()
        body.velocity[0] = (1, 0, 0)
    assert np.isfinite(crate.position).all()
    assert crate.body.velocity == (1, 0, 0)


def test_columns_cannot_be_written_after_the_block(app, drifters):
    with app.columns(Transform, Drift) as (transform, _):
        kept = transform.position
    with pytest.raises(ValueError, match="read-only"):
        kept += 1
    with pytest.raises(GambolError, match="inside"):
        transform.position += 1


def test_built_in_columns(app):
    crates = [solid(position=(3 * n, 0, 0)) for n in range(2)]
    esper.add_component(crates[0].entity, Mesh())
    with app.columns(RigidBody, Collider) as (body, collider):
        assert body.mass == approx([1000, 1000])
        body.mass[0] = 5
        collider.density = 2
        with pytest.raises(ValueError, match="read-only"):
            body.kinematic[0] = True
    assert [crate.body.mass for crate in crates] == [5, 2]
    with app.columns(Mesh) as (mesh,):
        mesh.color[:, 1:3] = 0
    assert app.get(crates[0].entity, Mesh).color == (1, 0, 0, 1)


def test_no_entities_gives_empty_arrays(app):
    with app.columns(Transform, Drift) as (transform, drift):
        transform.position += drift.velocity
        assert transform.position.shape == (0, 3)


def test_mistakes_are_named(app):
    @dataclass
    class Plain:
        pass

    with pytest.raises(InvalidValueError, match=r"Plain .*columns=True"), app.columns(Plain):
        pass
    with app.columns(Drift) as (drift,), pytest.raises(AttributeError, match='mean "velocity"'):
        drift.velocty = 1


def test_large_columns_are_undone_to_their_latest_values_whoever_wrote_them(bare_app):
    """Large arrays are not backed up anew for each block, so every other writer has to be seen."""
    app = bare_app
    drifts = [Drift() for _ in range(45_000)]
    for drift in drifts:
        esper.create_entity(drift)
    esper.add_component(1, Transform())

    def add(amount, *classes):
        with app.columns(Drift, *classes) as (drift, *_):
            drift.velocity += amount

    def add_in_a_failing_block(amount):
        with pytest.raises(ZeroDivisionError), app.columns(Drift) as (drift,):
            drift.velocity += amount
            add(amount)
            raise ZeroDivisionError

    for write in (
        lambda: add(1),
        lambda: setattr(drifts[0], "velocity", (7, 7, 7)),
        lambda: add(1, Transform),
        lambda: add_in_a_failing_block(1),
    ):
        add(1)
        write()
        expected = drifts[0].velocity, drifts[-1].velocity
        with pytest.raises(InvalidValueError, match=r"Drift\.velocity of entity 1 "):
            add(np.float32("nan"))
        assert (drifts[0].velocity, drifts[-1].velocity) == expected
    assert expected == ((10, 10, 10), (6, 5, 5))
