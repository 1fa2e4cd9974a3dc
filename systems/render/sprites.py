"""The system that turns the pages of sprite sheets."""

import esper

from ...components import Sprite, SpriteAnimation
from ...engine import App
from ...engine.ecs.store import Store
from ...engine.render.texture_ids import image_size
from ..animation.animation import FINISHED, ClipEvent


class SpriteAnimationSystem(esper.Processor):
    """Advances every `SpriteAnimation`, and shows its frame in the `Sprite` beside it."""

    def __init__(self, app: App, store: Store) -> None:
        self._events, self._world = app.events, store.world

    def process(self, dt: float) -> None:
        finished = []
        for entity in self._world.having(SpriteAnimation):
            components = self._world.entities[entity]
            animation, sprite = components[SpriteAnimation], components.get(Sprite)
            if not animation.finished:
                vars(animation)["time"] += dt
                finished += [entity] * animation.finished
            if sprite is not None:
                _show(sprite, animation)
        for entity in finished:
            self._events.emit(FINISHED, ClipEvent(entity, "sprite"))


def _show(sprite: Sprite, animation: SpriteAnimation) -> None:
    (width, height), columns, rows = image_size(sprite.image), animation.columns, animation.rows
    row, column = divmod(animation.frame % (columns * rows), columns)
    region = (column * width / columns, row * height / rows, width / columns, height / rows)
    if region != sprite.region:
        sprite.region = region
