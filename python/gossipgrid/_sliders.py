"""Sliders in a notebook."""

import sys
from typing import Callable

Range = tuple[float, float, float, float]


def sliders(draw: Callable[..., object], **ranges: Range) -> None:
    """Shows a slider per keyword, given as (start, least, most, step), and calls `draw` whenever one is let go.

    It needs ipywidgets. Where nobody could move a slider, as in a script or under nbconvert, `draw` is called once.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not getattr(getattr(shell, "kernel", None), "_allow_stdin", False):
        draw(**{name: limits[0] for name, limits in ranges.items()})
        return
    from ipywidgets import FloatSlider, Widget, interact
    # Version 6, which Debian 12 has, warns of a failed handshake although its sliders work.
    Widget._version_validated = True
    interact(draw, **{name: FloatSlider(value=start, min=least, max=most, step=step, continuous_update=False)
                      for name, (start, least, most, step) in ranges.items()})
