"""A camera sees 10 m by 10 m along -Z, and materials are unlit: pixels are the file's colours."""

import io

import esper
import numpy as np
import pytest
from gambol.components import Animator, Camera, Light, Mesh, Model, Plane, Sky, Transform
from PIL import Image
from pytest import approx

from support.gltf import SQUARE, Gltf

pytestmark = pytest.mark.usefixtures("opengl")

UVS = [((x + 1) / 2, (1 - y) / 2) for x, y, _ in SQUARE]  # v runs down the image


@pytest.fixture
def show(app, tmp_path):
    esper.create_entity(Sky(zenith="black", horizon="black", ground="black"))
    esper.create_entity(Transform((0, 0, 10)), Camera(ortho_height=10))

    def show(file, *others, **fields):
        esper.create_entity(Model(file.save(tmp_path / "a.glb"), **fields), *others)

    return show


def pixel(app, x, y):
    picture = app.screenshot()
    height, width, _ = picture.shape
    return picture[round((5 - y) * height / 10), round(width / 2 + x * height / 10)].tolist()


def square(file, attributes=(), color=(1, 1, 1, 1), texture=None, **material):
    base = {"baseColorFactor": color} | ({"baseColorTexture": texture} if texture else {})
    unlit = {"KHR_materials_unlit": {}}
    paint = file.add("materials", pbrMetallicRoughness=base, extensions=unlit, **material)
    return file.mesh(attributes=attributes, material=paint)


def test_base_and_vertex_colours_are_linear_and_multiply(app, show):
    file = Gltf()
    colors = {"COLOR_0": file.accessor([(0.5, 1, 0)] * 6)}
    file.add("nodes", mesh=square(file, colors, (0.436, 0.218, 1, 1)))
    show(file)
    assert pixel(app, 0, 0) == approx([128, 128, 0], abs=3)


@pytest.mark.parametrize(("mode", "corner"), [("OPAQUE", 128), ("MASK", 0), ("BLEND", 0)])
def test_a_texture_is_upright_and_its_alpha_counts_as_the_material_says(app, show, mode, corner):
    file, data = Gltf(), io.BytesIO()
    pixels = [[(128, 0, 0, 255), (0, 128, 0, 255)], [(0, 0, 128, 255), (128, 128, 128, 0)]]
    Image.fromarray(np.uint8(pixels)).save(data, "PNG")
    image = file.add("images", bufferView=file.view(data.getvalue()), mimeType="image/png")
    texture = file.add("textures", source=image, sampler=file.add("samplers", magFilter=9728))
    mesh = square(
        file, {"TEXCOORD_0": file.accessor(UVS)}, texture={"index": texture}, alphaMode=mode
    )
    file.add("nodes", mesh=mesh)
    show(file)
    seen = [pixel(app, x, y) for y in (0.5, -0.5) for x in (-0.5, 0.5)]
    assert np.array(seen) == approx(np.vstack([128 * np.eye(3), [corner] * 3]), abs=3)


@pytest.mark.parametrize("is_animated", [False, True])
@pytest.mark.parametrize(
    ("scale", "double", "seen"),
    [((-1, 1, 1), False, 255), ((-1, 1, -1), False, 0), ((-1, 1, -1), True, 255)],
)
def test_which_side_shows(app, show, is_animated, scale, double, seen):
    file = Gltf()
    file.add("nodes", mesh=square(file, doubleSided=double), scale=scale)
    show(file, *[Animator()] * is_animated)
    assert pixel(app, 0, 0)[0] == approx(seen, abs=3)


def stretching(file):
    """A square whose top a clip moves 4 m up: half by one joint of two, which moves 8 m."""
    skin = {
        "JOINTS_0": file.accessor([(0, 1, 0, 0)] * 6, "uint8"),
        "WEIGHTS_0": file.accessor([(1 - (y > 0) / 2, (y > 0) / 2, 0, 0) for _, y, _ in SQUARE]),
    }
    joints = [file.add("nodes"), file.add("nodes")]
    mesh = square(file, skin, doubleSided=True)
    file.add("nodes", mesh=mesh, skin=file.add("skins", joints=joints), translation=[50, 0, 0])
    file.clip("up", (1, "translation", [0, 1], [(0, 0, 0), (0, 8, 0)], "LINEAR"))
    return file


def test_a_skin_follows_its_joints_and_not_its_own_node(app, show):
    show(stretching(Gltf()), Animator(autoplay="up"))
    app.step(30)
    assert [pixel(app, 0, y)[0] > 128 for y in (-1.1, -0.9, 2.9, 3.1)] == [False, True, True, False]


def test_its_shadow_follows_too(app, show):
    esper.create_entity(Transform((0, 0, -1)), Mesh(Plane((0, 0, 1))))
    esper.create_entity(Transform(rotation_deg=(0, -68, 0)), Light())
    show(stretching(Gltf()), Animator(autoplay="up"))
    lit = pixel(app, 2.5, 1.8)[0]
    assert pixel(app, 2.5, 0)[0] < 0.5 * lit
    app.step(20)
    assert pixel(app, 2.5, 1.8)[0] < 0.5 * lit


def test_parts_can_be_hidden_and_the_whole_tinted(app, show):
    file = Gltf()
    for name, x in ("Round_Shield", -2), ("Body", 2):
        file.add("nodes", name=name, mesh=square(file), translation=[x, 0, 0])
    show(file, hide="*Shield", color="#ff8000")
    assert [pixel(app, -2, 0), pixel(app, 2, 0)] == [[0, 0, 0], approx([255, 128, 0], abs=3)]
