"""Past a limit comes a quick refusal that names it, and the game goes on."""

import sys

import esper
import pytest
from gambol.components import Transform
from gambol.engine import InvalidValueError
from gambol.engine.ecs import store

from support.processes import output

if sys.platform != "linux":
    pytest.skip("the caps on memory and time are Linux's", allow_module_level=True)

from support.monsters import MONSTERS


@pytest.mark.parametrize("name", MONSTERS)
def test_monster_is_refused_under_a_cap_on_memory_and_time(name, tmp_path):
    refusal = output("-m", "support.monsters", name, cwd=tmp_path)
    assert MONSTERS[name][1] in refusal and len(refusal) < 100_000


def test_one_entity_too_many_is_refused_whole(app, monkeypatch):
    monkeypatch.setattr(store, "MOST_ROWS", 3)
    first, *_ = (esper.create_entity(Transform()) for _ in range(3))
    with pytest.raises(InvalidValueError, match="at most 3 entities"):
        esper.create_entity(Transform())
    esper.delete_entity(first, immediate=True)
    esper.create_entity(Transform())
    assert len([*esper.get_entities()]) == 3
