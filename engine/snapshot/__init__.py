"""Snapshots of a running game, and a hash of its state."""

from .capture import Snapshot, capture, restore
from .digest import state_hash

__all__ = ["Snapshot", "capture", "restore", "state_hash"]
