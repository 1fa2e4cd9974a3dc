"""The installers, the command line, and the game that ships."""

from .installers import PhysicsInstaller, RenderInstaller, default_installers

__all__ = ["PhysicsInstaller", "RenderInstaller", "default_installers"]
