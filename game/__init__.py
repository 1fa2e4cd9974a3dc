"""The installers, the character wizard, the command line, and the game that ships."""

from .installers import (
    CharacterInstaller,
    GameplayInstaller,
    PhysicsInstaller,
    RenderInstaller,
    default_installers,
)
from .wizard import setup_ik, spawn_character

__all__ = [
    "CharacterInstaller",
    "GameplayInstaller",
    "PhysicsInstaller",
    "RenderInstaller",
    "default_installers",
    "setup_ik",
    "spawn_character",
]
