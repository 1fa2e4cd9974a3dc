"""Drawing. Only `window` and the modules that it leads to import pyglet or moderngl."""
