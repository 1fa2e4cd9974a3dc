"""The 2D sandbox: spawn, grab and throw. Its tools serve any game."""

from .drag import DragController
from .factory import BodyFactory
from .install import SandboxInstaller
from .settings import ToolSettings
from .tiles import SpawnTile
from .tracker import VelocityTracker

__all__ = [
    "BodyFactory",
    "DragController",
    "SandboxInstaller",
    "SpawnTile",
    "ToolSettings",
    "VelocityTracker",
]
