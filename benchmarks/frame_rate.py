"""The village's frames a second in a window, at each quality. It needs a display."""

from time import perf_counter

from gambol.engine import App
from gambol.game import default_installers, village

WARM_UP, FRAMES = 10, 90

if __name__ == "__main__":
    for quality in "low", "medium", "high":
        with App(*default_installers(), village.VillageInstaller(quality=quality)) as app:
            app.load_scene(village.SCENE)
            app.input.press("look_right")  # once all the way round
            app.step(WARM_UP, dt=1 / 42)
            began = perf_counter()
            app.step(FRAMES, dt=1 / 42)
            print(f"{quality:8}{FRAMES / (perf_counter() - began):5.1f}")
