"""How a table is shared out among cameras that hang side by side."""

from tabletop_ar.table.pose import Point

OVERLAP = 4.0
"""Inches that each camera sees past its own share: enough for both to read the anchors on the join."""


def camera_grid(table: Point, cameras: int) -> tuple[int, int]:
    """The columns and rows of equal shares that let cameras with 16:9 pictures hang lowest."""

    def reach(grid: tuple[int, int]) -> float:
        short, long = sorted(side / count for side, count in zip(table, grid, strict=True))
        return max(long / 16, short / 9)

    return min(((n, cameras // n) for n in range(cameras, 0, -1) if cameras % n == 0), key=reach)


def camera_shares(table: Point, cameras: int) -> list[tuple[Point, Point]]:
    """The near left and far right corners of the ground that each must see, from left to right."""
    across, away = (
        [
            (max(side * n / count - OVERLAP, 0), min(side * (n + 1) / count + OVERLAP, side))
            for n in range(count)
        ]
        for side, count in zip(table, camera_grid(table, cameras), strict=True)
    )
    return [((left, near), (right, far)) for near, far in away for left, right in across]
