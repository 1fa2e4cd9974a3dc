from math import pi

import esper
import numpy as np
import pytest
from gambol.components import Box, Capsule, Collider, Material, Plane, RigidBody, Sphere, Transform
from gambol.engine import GambolError, InvalidValueError, Phase, Vec3
from pytest import approx

from support.bodies import CUBE, ground, run, solid


@pytest.fixture
def space(make_app):
    return make_app(gravity=(0, 0, 0), sleep=False)


def test_mass_and_inertia_of_a_box_and_a_ball_come_from_density(app):
    box, ball = solid(Box((1, 2, 3)), density=500).body, solid(Sphere(0.5), (9, 0, 0)).body
    assert box.mass == approx(3000)
    assert box.inertia_tensor == approx((3250, 2500, 1250))
    assert box.inverse_inertia_tensor == approx((1 / 3250, 1 / 2500, 1 / 1250))
    assert ball.mass == approx(1000 * pi / 6)
    assert ball.inertia_tensor == approx([ball.mass / 10] * 3)


def test_capsule_matches_numerical_integration(app):
    cell = 0.01
    x, y, z = np.meshgrid(*(np.arange(-n + cell / 2, n, cell) for n in (0.3, 0.7, 0.3)))
    inside = x**2 + np.maximum(np.abs(y) - 0.4, 0) ** 2 + z**2 < 0.3**2
    weights = inside * 1000 * cell**3
    across, along = (weights * (y**2 + z**2)).sum(), (weights * (x**2 + z**2)).sum()
    body = solid(Capsule(0.3, 1.4)).body
    assert body.mass == approx(weights.sum(), rel=0.005)
    assert body.inertia_tensor == approx((across, along, across), rel=0.005)


def test_given_mass_scales_the_inertia_and_none_goes_back_to_density(app):
    crate = solid(mass=12)
    assert crate.body.inertia_tensor == approx((2, 2, 2))
    crate.collider.density = 3
    assert crate.body.mass == 12
    crate.body.mass = None
    assert crate.body.mass == approx(3)


def test_inertia_helpers():
    body = RigidBody(mass=12)
    body.set_inertia_for_box((1, 2, 3))
    assert body.inertia_tensor == approx((13, 10, 5))
    body.set_inertia_for_sphere(0.5)
    assert body.inertia_tensor == approx((1.2, 1.2, 1.2))
    body.set_inertia_for_cylinder(1, 2)
    assert body.inertia_tensor == approx((7, 6, 7))
    with pytest.raises(GambolError, match="mass"):
        RigidBody().set_inertia_for_sphere(1)


def test_torque_meets_the_inertia_of_the_axis_that_it_acts_on(space):
    body = solid(inertia_tensor=(1, 2, 4), rotation_deg=(90, 0, 0)).body  # its own Z is vertical
    space.add_system(
        lambda dt: body.apply_torque((0, 8, 0)), Phase.FIXED, before="PhysicsStepSystem"
    )
    run(space, 1)
    assert body.angular_velocity == approx((0, 2, 0), abs=1e-4)


def test_impulse_at_a_point_acts_at_once(space):
    plank = solid(Box((2, 1, 1)), (5, 0, 0), mass=12, rotation_deg=(0, 90, 0)).body
    plank.apply_impulse_at_point((0, 6, 0), (5, 0, 1))
    assert plank.velocity == approx((0, 0.5, 0))
    assert plank.angular_velocity == approx((-6 / 5, 0, 0), abs=1e-6)


def test_force_at_a_point_adds_its_torque(space):
    cube = solid(mass=6).body
    cube.apply_force_at_point((0, 60, 0), (0.5, 0, 0))
    space.step(2)  # a force lasts for one step only
    assert cube.velocity == approx((0, 1 / 6, 0))
    assert cube.angular_velocity == approx((0, 0, 0.5))


@pytest.mark.parametrize("fps", [20, 60, 144])
@pytest.mark.parametrize("phase", [Phase.INPUT, Phase.FIXED, Phase.UPDATE])
def test_force_does_not_depend_on_the_frame_rate(space, phase, fps):
    body = solid(mass=2).body

    def thrust(dt):
        body.apply_force((10, 0, 0))

    space.add_system(thrust, phase)
    space.step(fps, 1 / fps)
    space.remove_system(thrust)
    space.step()
    assert body.velocity.x == approx(5, rel=1e-4)


def test_children_join_their_parents_body(space):
    hub = esper.create_entity(Transform((0, 5, 0)), RigidBody())
    solid(CUBE, (-1, 0, 0), static=True, parent=hub, density=3)
    light = solid(CUBE, (3, 0, 0), static=True, parent=hub, density=1)
    body = space.get(hub, RigidBody)
    assert body.mass == approx(4)
    assert body.inertia_tensor == approx((4 / 6, 4 / 6 + 12, 4 / 6 + 12))
    esper.delete_entity(light.entity)
    assert body.mass == approx(3)
    body.angular_velocity = (0, 0, pi)
    run(space, 1)  # half a turn about the centre of mass, which is now the heavy cube's
    assert space.get(hub, Transform).position == approx((-2, 5, 0), abs=1e-3)


def test_slanted_dumbbell_has_the_principal_moments_of_a_straight_one(space):
    hub = esper.create_entity(Transform(), RigidBody())
    for end in -1, 1:
        solid(Sphere(0.5), Vec3(1, 2, 2) * end, static=True, parent=hub, density=6 / pi)
    assert space.get(hub, RigidBody).inertia_tensor == approx((0.2, 18.2, 18.2), rel=1e-4)


def test_table_of_children_stands_on_its_legs(app):
    ground()
    table = solid(Box((2, 0.1, 1)), (0, 2, 0))
    for x, z in (-0.9, -0.4), (-0.9, 0.4), (0.9, -0.4), (0.9, 0.4):
        solid(Box((0.1, 1, 0.1)), (x, -0.5, z), static=True, parent=table.entity)
    run(app, 3)
    assert table.position == approx((0, 1, 0), abs=0.01)
    assert table.body.sleeping


def test_body_can_turn_kinematic_static_and_dynamic_again(app):
    ground()
    crate = solid(CUBE, (0, 5, 0))
    crate.body.kinematic = True
    run(app, 1)
    assert crate.position.y == 5
    body = esper.remove_component(crate.entity, RigidBody)
    ball = solid(Sphere(0.5), (0, 7, 0))
    run(app, 1)
    assert ball.position.y == approx(6, abs=0.002)
    body.kinematic = False
    esper.add_component(crate.entity, body)
    run(app, 2)
    assert (crate.position.y, ball.position.y) == approx((0.5, 1.5), abs=0.005)


def test_material_sets_four_fields_and_a_keyword_beats_it():
    collider = Collider(CUBE, material=Material(7, 0.1, 0.2, 0.3), friction=0.9)
    assert collider.material == Material(7, 0.9, 0.2, 0.3)


def test_dynamic_body_refuses_a_parent_however_it_would_get_one(app):
    parent = esper.create_entity(Transform())
    crate, lift = solid(), solid(kinematic=True, parent=parent)
    child = esper.create_entity(Transform(parent=parent))
    for attempt in (
        lambda: setattr(crate.transform, "parent", parent),
        lambda: setattr(lift.body, "kinematic", False),
        lambda: esper.add_component(child, RigidBody()),
        lambda: esper.add_component(crate.entity, Transform(parent=parent)),
        lambda: solid(parent=parent),
    ):
        with pytest.raises(InvalidValueError, match="parent"):
            attempt()
    assert app.get(crate.entity, Transform) is crate.transform
    assert crate.transform.parent is None
    assert lift.body.kinematic
    assert [entity for entity, _ in esper.get_component(RigidBody)] == [crate.entity, lift.entity]


def test_dynamic_body_refuses_a_plane(app):
    crate = solid()
    for attempt in (
        lambda: solid(Plane()),
        lambda: setattr(crate.collider, "shape", Plane()),
        lambda: solid(Plane(), static=True, parent=crate.entity),
    ):
        with pytest.raises(InvalidValueError, match="Plane"):
            attempt()
    assert crate.collider.shape == CUBE


def test_kinematic_plane_lifts_a_sleeping_ball(app):
    floor, ball = solid(Plane(), kinematic=True), solid(Sphere(0.5), (40, 0.5, 0))
    run(app, 1)
    floor.body.velocity = (0, 1, 0)
    run(app, 2)
    assert ball.position.y == approx(2.5, abs=0.01)


def test_move_to_is_refused_on_a_dynamic_body(app):
    with pytest.raises(GambolError, match="kinematic"):
        solid().body.move_to((1, 0, 0))


def test_deleted_body_ignores_forces_and_a_new_one_refuses_them(app):
    crate = solid(velocity=(1, 0, 0))
    esper.delete_entity(crate.entity, immediate=True)
    crate.body.apply_force((1, 0, 0))
    crate.body.apply_impulse_at_point((1, 0, 0), (0, 1, 0))
    assert crate.body.velocity == (1, 0, 0)
    with pytest.raises(GambolError, match="entity"):
        RigidBody().apply_force((1, 0, 0))
