"""Every built-in system, and the resources of interaction, dialogue and quests."""

from ..engine.dialogue.markup import DialogLine
from .animation.animation import AnimationSystem
from .animation.ik import IKPrepareSystem, IKProcessSystem
from .animation.pose import IKPose
from .camera.follow import FollowCameraSystem
from .camera.orbit import OrbitCameraSystem
from .control.navigation import NavAgentSystem
from .control.player import PlayerControlSystem, PlayerLookSystem
from .dialog.session import DialogSession
from .effects.particles import ParticleRenderSystem, ParticleSystem
from .effects.sounds import SoundSystem
from .flow.timers import TimerSystem
from .flow.tweens import TweenSystem
from .input.window import InputSystem
from .interaction.active import ActiveEntityReference
from .interaction.attach import OverheadIndicatorAttachSystem
from .interaction.display import (
    OverheadIndicatorAnimationSystem,
    OverheadIndicatorRenderSystem,
    OverheadIndicatorVisibilitySystem,
)
from .interaction.focus import InteractionFocusSystem
from .interaction.registry import OverheadIndicatorRegistry
from .interaction.settings import IndicatorSettings
from .interaction.state import IndicatorCommandLifetimeSystem, OverheadIndicatorStateSystem
from .physics.character import CharacterControllerSystem
from .physics.step import PhysicsStepSystem
from .quests.log import QuestLog
from .quests.yarn import QuestYarnRegistry
from .render.debug import DebugKeySystem, DebugRenderSystem, DebugView
from .render.sprites import SpriteAnimationSystem
from .render.world import WorldRenderSystem
from .tools.hot_reload import HotReloadSystem
from .tools.inspector import Inspector, InspectorSystem
from .tools.overlay import ToolRenderSystem
from .ui.widgets import UIRenderSystem, UISystem

__all__ = [
    "ActiveEntityReference",
    "AnimationSystem",
    "CharacterControllerSystem",
    "DebugKeySystem",
    "DebugRenderSystem",
    "DebugView",
    "DialogLine",
    "DialogSession",
    "FollowCameraSystem",
    "HotReloadSystem",
    "IKPose",
    "IKPrepareSystem",
    "IKProcessSystem",
    "IndicatorCommandLifetimeSystem",
    "IndicatorSettings",
    "InputSystem",
    "Inspector",
    "InspectorSystem",
    "InteractionFocusSystem",
    "NavAgentSystem",
    "OrbitCameraSystem",
    "OverheadIndicatorAnimationSystem",
    "OverheadIndicatorAttachSystem",
    "OverheadIndicatorRegistry",
    "OverheadIndicatorRenderSystem",
    "OverheadIndicatorStateSystem",
    "OverheadIndicatorVisibilitySystem",
    "ParticleRenderSystem",
    "ParticleSystem",
    "PhysicsStepSystem",
    "PlayerControlSystem",
    "PlayerLookSystem",
    "QuestLog",
    "QuestYarnRegistry",
    "SoundSystem",
    "SpriteAnimationSystem",
    "TimerSystem",
    "ToolRenderSystem",
    "TweenSystem",
    "UIRenderSystem",
    "UISystem",
    "WorldRenderSystem",
]
