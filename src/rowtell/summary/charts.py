"""A chart as SVG. It has no style or script, and takes its colour from the text around it."""

from html import escape

from rowtell.summary.figures import shortened
from rowtell.summary.result import Chart, Point

_WIDTH, _LINE, _PLOT_HEIGHT = 360, 17, 70
_LABELS, _BARS = 135, 135


def svg(chart: Chart) -> str:
    height, marks = (_bars if chart.type == "bars" else _line)(chart.points)
    said = "; ".join(f"{point.label}: {point.shown}" for point in chart.points[:: len(chart.points) // 9 + 1])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" height="{height}" '
        f'role="img" aria-label="{escape(said)}" font-size="11" fill="currentColor">{marks}</svg>'
    )


def _bars(points: tuple[Point, ...]) -> tuple[int, str]:
    """Bars start at zero."""
    low, high = min(0, *(point.value for point in points)), max(0, *(point.value for point in points))
    scale, marks = _BARS / (high - low or 1), []
    for place, point in enumerate(points):
        top, left = place * _LINE, _LABELS + (min(0, point.value) - low) * scale
        width = max(abs(point.value) * scale, 0.5)
        marks += [
            _text(_LABELS - 6, top + 12, shortened(point.label, 22), "end"),
            f'<rect x="{left:.1f}" y="{top + 2}" width="{width:.1f}" height="{_LINE - 4}" opacity="0.55"/>',
            _text(left + width + 4, top + 12, point.shown.replace("about ", "≈"), "start"),
        ]
    return len(points) * _LINE, "".join(marks)


def _line(points: tuple[Point, ...]) -> tuple[int, str]:
    low, high = min(points, key=lambda point: point.value), max(points, key=lambda point: point.value)
    left, step = 84, (_WIDTH - 88) / (len(points) - 1)
    heights = (8 + _PLOT_HEIGHT * (high.value - point.value) / (high.value - low.value or 1) for point in points)
    path = " ".join(f"{left + place * step:.1f},{height:.1f}" for place, height in enumerate(heights))
    bottom = _PLOT_HEIGHT + 26
    marks = [
        f'<polyline points="{path}" fill="none" stroke="currentColor" stroke-width="1.5"/>',
        *(
            _text(left - 6, y, point.shown.replace("about ", "≈"), "end")
            for y, point in ((12, high), (_PLOT_HEIGHT + 12, low))
        ),
        _text(left, bottom, points[0].label, "start"),
        _text(_WIDTH - 4, bottom, points[-1].label, "end"),
    ]
    return bottom + 4, "".join(marks)


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
