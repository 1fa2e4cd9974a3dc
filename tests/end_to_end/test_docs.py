"""The code in the manual, the README and the docstrings runs."""

import doctest
import importlib
import re
import runpy
import shutil

import pytest
from gambol.components import RigidBody, Transform

from support.processes import ROOT, output, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [
    ".".join(("gambol", *path.relative_to(ROOT).with_suffix("").parts))
    for folder in ("engine", "components", "systems", "game")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>>" in path.read_text("utf-8")
]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_docstring_examples(name):
    results = doctest.testmod(importlib.import_module(name))
    assert (results.failed, results.attempted > 0) == (0, True)


def test_getting_started_runs_from_top_to_bottom():
    assert "lost 3" in output("-c", "\n".join(blocks(ROOT / "docs/getting-started.md", "python")))


def test_scenes_in_the_manual_have_no_faults(write):
    page = ROOT / "docs/scene-files.md"
    game = write("\n".join([*blocks(page, "python"), "installers = []"]), "manual.py")
    scenes = [write(text, f"{number}.yaml") for number, text in enumerate(blocks(page, "yaml"))]
    assert output("-m", "gambol.game", "check", *scenes, "--game", game).count("no faults") == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_readme_shows_the_example_as_it_is():
    for language, name in ("python", "lander.py"), ("yaml", "lander.yaml"):
        assert blocks(PAGES[0], language) == [(ROOT / "examples" / name).read_text("utf-8")]


def test_lander_left_alone_misses_the_pad():
    assert python(ROOT / "examples/lander.py").stdout == "Missed the pad.\n"


def test_lander_can_be_flown_onto_the_pad(make_app, capsys):
    app = make_app(runpy.run_path(str(ROOT / "examples/lander.py"))["install"])
    app.load_scene(ROOT / "examples/lander.yaml")
    transform, body = app.get("lander", Transform), app.get("lander", RigidBody)
    for _ in range(1200):
        heading = transform.position + body.velocity * 1.5
        keys = {"d": heading.x < 5.5, "a": heading.x > 6.5}
        keys["space"] = heading.y < 5 and transform.position.x < 5
        for key, down in keys.items():
            (app.input.press if down else app.input.release)(key)
        app.step()
    assert "Landed!" in capsys.readouterr().out


def test_using_physics_runs_from_top_to_bottom(app, write):
    page = ROOT / "docs/using-physics.md"
    assert output("-c", "\n".join(blocks(page, "python"))).startswith("2 hit 1 with 5")
    assert list(app.load_scene(write(*blocks(page, "yaml")))) == ["lamp", "cord"]


def test_characters_runs_from_top_to_bottom(app, write):
    page = ROOT / "docs/characters.md"
    assert output("-c", "\n".join(blocks(page, "python"))) == "2 ended jump\n"
    assert "hero" in app.load_scene(write(*blocks(page, "yaml")))


def test_2d_runs_from_top_to_bottom(app, write):
    page = ROOT / "docs/2d.md"
    assert output("-c", "\n".join(blocks(page, "python"))) == ""
    assert "crate" in app.load_scene(write(*blocks(page, "yaml")))


def test_ui_runs_from_top_to_bottom(opengl):
    script = [*blocks(ROOT / "docs/ui.md", "python"), "print(app.screenshot().shape)"]
    assert output("-c", "\n".join(script)) == "(720, 1280, 3)\n"


@pytest.mark.parametrize(
    "name", ["interaction", "dialogue", "control", "flow", "effects", "saving"]
)
def test_page_runs_from_top_to_bottom(name, write, tmp_path):
    page = ROOT / f"docs/{name}.md"
    for text in [*blocks(page, "yaml"), *blocks(page, "yarn")]:
        write(text, text.split()[1])
    shutil.copytree(ROOT / "examples/slingshot/art", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "scenes/block.png", tmp_path / "zzz.png")
    output("-c", "\n".join(blocks(page, "python")), cwd=tmp_path)
