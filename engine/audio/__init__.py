"""Sound: files, a mixer, and the device that plays it."""

from .audio import Audio

__all__ = ["Audio"]
