"""GLSL sources. Each file holds both stages, told apart by `VERTEX`."""

from pathlib import Path


def stages(name: str, defines: dict[str, int]) -> dict[str, str]:
    """The arguments for moderngl's `program`, with `common.glsl` in front of the named file."""
    folder = Path(__file__).parent
    body = "".join((folder / f"{file}.glsl").read_text("utf-8") for file in ("common", name))
    head = "#version 330 core\n" + "".join(f"#define {k} {v:d}\n" for k, v in defines.items())
    return {"vertex_shader": f"{head}#define VERTEX\n{body}", "fragment_shader": head + body}
