"""A player's hand, for a game without a window."""

from gambol.engine import Vec2


def tap(app, *keys):
    """All are down for one frame."""
    for key in keys:
        app.input.press(key)
    app.step()
    for key in keys:
        app.input.release(key)
    app.step()


def click(app, pixel, button="mouse_left"):
    app.input.move_mouse(pixel)
    app.input.press(button)
    app.input.release(button)
    app.step()


def sweep(app, pixel, frames=1, dt=1 / 60):
    """Move to a pixel at an even speed."""
    start = app.input.mouse_position
    for frame in range(frames):
        app.input.move_mouse(start.lerp(Vec2(*pixel), (frame + 1) / frames))
        app.step(dt=dt)


def take_hold(app, pixel):
    app.input.move_mouse(pixel)
    app.input.press("mouse_left")
    app.step()


def let_go(app):
    app.input.release("mouse_left")
    app.step()


def push_stick(app, way):
    """So that a third-person player walks that way in the world."""
    ahead = (app.viewport.ray()[1] * (1, 0, 1)).normalized()
    way = (way * (1, 0, 1)).normalized()
    right, up = way.dot(ahead.cross((0, 1, 0))), way.dot(ahead)
    for name, amount in ("right", right), ("left", -right), ("up", up), ("down", -up):
        app.input.press(f"left_stick_{name}", min(max(amount, 0), 1))
