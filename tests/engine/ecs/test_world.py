"""Plain esper code in an app's world."""

import copy
import pickle
from dataclasses import dataclass

import esper
import pytest
from gambol.components import Collider, Mesh, RigidBody, Sphere, Transform
from gambol.engine import InvalidValueError, Phase

from support.bodies import ground, run, solid


@dataclass
class Health:
    points: int = 3


def test_esper_still_lays_out_a_world_as_we_build_one():
    before = esper.current_world
    esper.switch_world("pinned")
    try:
        names = (
            "_entity_count _components _entities _dead_entities _get_component_cache "
            "_get_components_cache _processors _processors_dict _cache_dirty process_times "
            "event_registry"
        )
        for name, part in zip(names.split(), esper._context_map["pinned"], strict=True):
            assert getattr(esper, name) is part
    finally:
        esper.switch_world(before)
        esper.delete_world("pinned")


def test_queries_run_in_entity_order_whatever_order_components_came_in(bare_app):
    entities = [esper.create_entity(Transform()) for _ in range(3000)][::37]
    for entity in reversed(entities):
        esper.add_component(entity, Health())
    assert [entity for entity, _ in esper.get_components(Transform, Health)] == entities


@pytest.mark.parametrize("second_at_once", [False, True])
@pytest.mark.parametrize("first_at_once", [False, True])
@pytest.mark.parametrize("frames_between", [0, 1])
def test_deleting_twice_is_forgiven(app, first_at_once, second_at_once, frames_between):
    crate = solid()
    esper.delete_entity(crate.entity, first_at_once)
    app.step(frames_between)
    esper.delete_entity(crate.entity, second_at_once)
    app.step()
    esper.process(0)
    assert list(esper.get_entities()) == []


def test_missing_things_still_raise_key_error_and_leave_no_trace(bare_app):
    entity = esper.create_entity(Health())
    for attempt in (
        lambda: esper.add_component(99, Health()),
        lambda: esper.components_for_entity(99),
        lambda: esper.delete_entity(99, immediate=True),
        lambda: esper.remove_component(entity, Transform),
    ):
        with pytest.raises(KeyError):
            attempt()
    assert esper.try_remove_component(entity, Transform) is None
    assert esper.get_component(Health) == [(entity, Health())]


def test_dead_entities_are_cleared_before_every_phase(bare_app):
    doomed, seen = esper.create_entity(Health()), []
    bare_app.add_system(lambda dt: esper.delete_entity(doomed), Phase.FIXED)
    for phase in Phase.FIXED, Phase.UPDATE:
        bare_app.add_system(lambda dt: seen.append(len(esper.get_component(Health))), phase)
    bare_app.step()
    assert seen == [1, 0]


def test_physics_ignores_a_deleted_entity_at_once(make_app):
    app = make_app(sleep=False)
    floor, ball = ground(), solid(Sphere(0.5), (0, 0.5, 0))
    run(app, 1)
    app.add_system(
        lambda dt: esper.delete_entity(floor.entity), Phase.FIXED, before="PhysicsStepSystem"
    )
    app.step()
    assert ball.body.velocity.y < -0.16


def test_handle_keeps_its_last_values_and_lets_go_of_its_row(app):
    old = solid(position=(1, 2, 3), velocity=(4, 0, 0))
    assert old.body.mass == 1000
    esper.delete_entity(old.entity, immediate=True)
    new = solid(position=(7, 7, 7), density=1)
    old.transform.position += (1, 0, 0)
    assert (old.position, old.body.velocity, old.body.mass) == ((2, 2, 3), (4, 0, 0), 1000)
    assert (new.position, new.body.velocity, new.body.mass) == ((7, 7, 7), (0, 0, 0), 1)


def test_component_can_move_to_another_entity_and_be_replaced(app):
    first, second = solid(velocity=(1, 0, 0)), solid(position=(9, 0, 0), density=5)
    esper.add_component(second.entity, esper.remove_component(first.entity, RigidBody))
    run(app, 1)
    assert first.position == (0, 0, 0)
    assert second.position.x == pytest.approx(10, abs=1e-4)
    assert (first.body.mass, second.body.velocity) == (5, (0, 0, 0))


def test_one_handle_on_two_entities_is_refused_whole(app):
    shared = Transform((1, 2, 3))
    owner, other = esper.create_entity(shared), esper.create_entity(Transform((4, 5, 6)))
    mesh = Mesh(color="red")
    with pytest.raises(InvalidValueError, match="Transform is already on entity 1"):
        esper.create_entity(Health(), mesh, shared)
    with pytest.raises(InvalidValueError, match="already"):
        esper.add_component(other, shared)
    assert list(esper.get_entities()) == [owner, other]
    assert esper.get_component(Health) == esper.get_component(Mesh) == []
    assert app.get(other, Transform).position == (4, 5, 6)
    esper.add_component(owner, shared)  # the same again is no change
    esper.add_component(owner, mesh)
    assert mesh.color == (1, 0, 0, 1)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))]
)
def test_copy_of_a_handle_is_free_and_equal(app, duplicate):
    crate = solid(Sphere(2), (1, 2, 3), mass=7, friction=0.25)
    twin = esper.create_entity(*map(duplicate, (crate.transform, crate.collider, crate.body)))
    for cls in Transform, Collider, RigidBody:
        assert repr(app.get(twin, cls)) == repr(app.get(crate.entity, cls))


@pytest.mark.parametrize(
    ("slip", "message"),
    [(RigidBody, r"RigidBody\(\.\.\.\)"), (Sphere(), "Collider"), ([Mesh()], "Unpack")],
)
def test_what_was_not_meant_as_a_component_is_refused(bare_app, slip, message):
    with pytest.raises(InvalidValueError, match=message):
        esper.create_entity(Transform(), slip)


def test_clear_database_starts_afresh(app):
    ground()
    old = solid(position=(0, 0.5, 0))
    solid(position=(0, 1, 0), static=True, parent=old.entity)
    run(app, 1)
    esper.clear_database()
    new = solid(position=(0, 0.5, 0))
    run(app, 1)
    assert (new.entity, old.position.y) == (1, pytest.approx(0.5, abs=0.01))
    assert new.position.y < -4


def test_rows_are_reused_so_memory_stays_flat(app):
    for _ in range(500):
        esper.delete_entity(solid().entity)
        app.step()
    assert app._store.row_count <= 3
