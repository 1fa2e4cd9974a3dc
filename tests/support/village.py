"""Short ways to set up people and things."""

import esper
from gambol.components import Interactable, OverheadIndicator, Player, Transform
from gambol.systems import ActiveEntityReference


def player(*components, **pose):
    esper.create_entity(transform := Transform(**pose), Player(), *components)
    return transform


def usable(position=(0, 0, -1), *components, **fields):
    return esper.create_entity(Transform(position), Interactable(**fields), *components)


def focused(app):
    app.step()
    return app.resource(ActiveEntityReference).focused


def type_of(app, entity):
    return app.get(entity, OverheadIndicator).type
