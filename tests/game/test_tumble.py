import esper
import pytest
from gambol.components import RigidBody, Transform

from support.bodies import run
from support.examples import imported

tumble = imported("tumble")


@pytest.fixture
def game(make_app):
    app = make_app(tumble.install)
    app.load_scene(tumble.SCENE)
    return app


def tap(app, key):
    app.input.press(key)
    app.input.release(key)
    app.step()


def test_thousands_of_bodies_tumble_and_stay_above_ground(game):
    run(game, 5)
    with game.columns(Transform, RigidBody) as (transform, body):
        assert (abs(body.angular_velocity).max(axis=1) > 0.1).sum() > 1000
        assert len(transform.entities) > 2500
        assert transform.position[:, 1].min() > 0.2


def test_ball_thrown_at_the_pointer_knocks_a_tower_and_r_rebuilds_it(game):
    def top():
        return game.get("left tower[159]", Transform).position

    start = top()
    game.input.move_mouse(290, 520)
    game.step()
    tap(game, "mouse_left")
    run(game, 3)
    assert top().distance(start) > 1
    tap(game, "r")
    assert top() == start
    assert len(esper.get_component(RigidBody)) == 2657
