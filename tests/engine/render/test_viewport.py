import esper
import pytest
from gambol.components import Camera, Transform
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx


def test_it_follows_the_camera_and_the_size(app):
    esper.create_entity(pose := Transform((3, 1, 10)), Camera(ortho_height=6))
    app.size = (400, 300)
    assert app.viewport.to_world((400, 0)) == approx((7, -2, 0))
    app.size, pose.position = (300, 600), (0, 0, 10)
    assert app.viewport.to_world((300, 0)) == approx((1.5, -3, 0))
    assert app.viewport.to_screen((0, 3)) == approx((150, 600))


def test_at_a_right_angle_of_view_the_edge_is_as_far_aside_as_ahead(app):
    esper.create_entity(Transform((0, 0, 5)), Camera(fov_deg=90))
    assert app.viewport.to_world((640, 720)) == approx((0, 5, 0), abs=1e-5)
    assert app.viewport.to_screen((0, 0, 6)) is None


@pytest.mark.parametrize("camera", [{"ortho_height": 9}, {"fov_deg": 50}])
def test_there_and_back(app, camera):
    esper.create_entity(Transform((1, 2, 12), rotation_deg=(-10, 15, 30)), Camera(**camera))

    @given(st.floats(0, 1280), st.floats(0, 720))
    def check(x, y):
        assert app.viewport.to_screen(app.viewport.to_world((x, y))) == approx((x, y), abs=0.01)

    check()
