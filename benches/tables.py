"""Markdown tables, printed a row at a time."""


def digits(value: float) -> str:
    """Three significant digits, with no exponent for large values."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def seconds(value: float) -> str:
    scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
    return f"{digits(value * scale)} {unit}"


def size(value: float) -> str:
    scale, unit = (1e6, "MB") if value >= 1e6 else (1e3, "kB") if value >= 1e3 else (1, "B")
    return f"{digits(value / scale)} {unit}"


def percent(value: float) -> str:
    return f"{value:.2%}"


def points(value: float) -> str:
    return f"{100 * value:+.2f} points"


def times(value: float) -> str:
    return f"{digits(value)}×"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|" + "---|" * len(names), flush=True)
