"""Draw the README's animation, `sliders.gif`, from lesson 6's real panel."""

from pathlib import Path

from PIL import Image

from helpers.sliders.lesson6 import WeightedSVM

START = {"C": 1, "rare": 500, "weight": 1, "d": 3}
# The rare class shrinks, a weight wins it back, the clouds close in, and C is no substitute.
MOVES = [("rare", 10), ("weight", 50), ("d", 2), ("C", 100)]
STEP_MS, PAUSE_MS = 350, 1600


def main() -> None:
    panel, values = WeightedSVM(), dict(START)
    frames, durations = [panel.still(**values)], [PAUSE_MS]
    for name, goal in MOVES:
        positions = list(panel.controls[name].values)
        while values[name] != goal:
            here = positions.index(values[name])
            values[name] = positions[here + (1 if positions.index(goal) > here else -1)]
            frames.append(panel.still(**values))
            durations.append(PAUSE_MS if values[name] == goal else STEP_MS)
    size = (frames[0].width * 2 // 3, frames[0].height * 2 // 3)
    first, *rest = (frame.resize(size, Image.Resampling.LANCZOS) for frame in frames)
    path = Path(__file__).with_name("sliders.gif")
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
