import esper
import pytest
from gambol.components import (
    Box,
    CharacterController,
    Chest,
    Circle,
    Collider,
    Interactable,
    Rect,
    Transform,
)
from gambol.engine import App, Phase, UnknownNameError
from gambol.game import GameplayInstaller
from gambol.systems import ActiveEntityReference

from support.bodies import ground, solid
from support.pointer import tap
from support.village import focused, player, usable


def test_the_order_of_systems(app):
    late, visual, render = ([n for p, n in app.pipeline() if p is phase] for phase in [*Phase][3:])
    assert late == [
        "AnimationSystem",
        "IKPrepareSystem",
        "IKProcessSystem",
        "OverheadIndicatorAttachSystem",
        "InteractionFocusSystem",
        "OverheadIndicatorStateSystem",
        "IndicatorCommandLifetimeSystem",
    ]
    assert visual[:5] == [
        "OverheadIndicatorVisibilitySystem",
        "OverheadIndicatorAnimationSystem",
        "PlayerLookSystem",
        "FollowCameraSystem",
        "OrbitCameraSystem",
    ]
    assert render == [
        "WorldRenderSystem",
        "ParticleRenderSystem",
        "OverheadIndicatorRenderSystem",
        "DebugRenderSystem",
        "UIRenderSystem",
        "ToolRenderSystem",
    ]


@pytest.mark.parametrize(
    ("position", "fields", "is_focused"),
    [
        ((0, 0, -2.4), {}, True),
        ((0, 0, -2.6), {}, False),
        ((0, 0, -4), {"range": 5}, True),
        ((1.5, 0, -1), {}, True),
        ((2, 0, 0), {}, False),
        ((0, 0, 1), {}, False),
        ((0, 0, 0.1), {}, True),
        ((0, 3, -1), {}, False),
        ((0, 0, -1), {"enabled": False}, False),
    ],
)
def test_what_can_be_focused(app, position, fields, is_focused):
    ground(), player()
    entity = usable(position, **fields)
    assert focused(app) == (entity if is_focused else None)


def test_priority_then_distance_and_angle(app):
    pose = player(rotation_deg=(0, -90, 0))
    far, near, aside = usable((2, 0, 0)), usable((1.2, 0, 0)), usable((0.6, 0, 0.9))
    assert focused(app) == near
    pose.rotation_deg = (0, -146, 0)
    assert focused(app) == aside
    app.get(far, Interactable).priority = 1
    assert focused(app) == far


def test_near_ties_do_not_flicker(app):
    pose, left, right = player(), usable((-0.7, 0, -1.5)), usable((0.7, 0, -1.5))
    seen = set()
    for frame in range(20):
        pose.position, pose.rotation_deg = (0.02 * (-1) ** frame, 0, 0), (0, -((-1) ** frame), 0)
        seen.add(focused(app))
    assert seen == {right}
    pose.position = (-0.5, 0, 0)
    assert focused(app) == left


@pytest.mark.parametrize(
    ("size", "fields", "hides"),
    [((4, 3, 0.1), {}, True), ((4, 1, 0.3), {}, False), ((4, 3, 0.1), {"is_trigger": True}, False)],
)
def test_a_wall_hides_but_a_counter_or_a_trigger_does_not(app, size, fields, hides):
    ground(), player(CharacterController())
    merchant = usable((0, 0, -2), CharacterController())
    solid(Box(size), (0, size[1] / 2, -1), static=True, **fields)
    assert focused(app) == (None if hides else merchant)


def test_its_own_colliders_and_its_parents_place_are_allowed_for(app):
    player(Collider(Box(2)))
    cart = esper.create_entity(Transform((50, 0, -2)))
    lever = esper.create_entity(
        Transform((-50, 0, 0), parent=cart), Interactable(), Collider(Box(1))
    )
    assert focused(app) == lever


def test_in_2d_both_sides_are_in_front(app):
    player(Collider(Circle()))
    behind_a_wall, entity = usable((1.5, 0, 3)), usable((-2, 0, 3))
    solid(Rect((0.1, 9)), (1, 0), static=True)
    assert focused(app) == entity != behind_a_wall


def test_focus_clears_at_once_when_its_entity_goes(app):
    player()
    entity, active = usable(), app.resource(ActiveEntityReference)
    assert focused(app) == entity
    esper.delete_entity(entity)
    assert active.focused is focused(app) is None
    with pytest.raises(UnknownNameError):
        active.set_focused(entity)


def test_a_bare_chest_opens_once_and_not_in_a_pause(app):
    player()
    entity, heard = esper.create_entity(Transform((0, 0, -2)), chest := Chest()), []
    for name in "used", "opened":
        app.events.on(f"interaction:{name}", lambda event, n=name: heard.append((n, event.entity)))
    app.paused = True
    tap(app, "e")
    assert not chest.opened
    app.paused = False
    tap(app, "e"), tap(app, "e")
    assert (chest.opened, heard) == (True, [("used", entity), ("opened", entity)])


def test_without_player_physics_or_screen_the_game_sets_the_focus_and_the_key():
    with App(GameplayInstaller, headless=True) as app:
        entity, heard = usable((99, 0, 0)), []
        app.events.on(
            "interaction:used", lambda event: heard.append(esper.delete_entity(event.entity, True))
        )
        app.resource(ActiveEntityReference).set_focused(entity)
        app.input.bind("interact", "f", "mouse_left")
        tap(app, "e")
        assert not heard
        tap(app, "mouse_left")
        assert (len(heard), focused(app)) == (1, None)
