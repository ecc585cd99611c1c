import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tabletop_ar.rules.portable_wargame.fire.shadows import shadows

squares = st.tuples(st.integers(0, 6), st.integers(0, 6))


@given(st.lists(st.tuples(squares, squares), min_size=1, max_size=6), st.sets(squares, max_size=14))
def test_shadows_agree_with_tracing_rays(pairs, obstacles):
    found = shadows(*(np.array(ends) for ends in zip(*pairs, strict=True)))
    blocking = np.array([square in obstacles for square in zip(found.column, found.row, strict=True)], bool)
    partly, wholly = found.only(blocking).hide(len(pairs))

    along, edge = np.linspace(-0.4999, 0.4999, 101), np.full(101, 0.4999)
    rim = np.concatenate(
        [np.column_stack(side) for s in (1, -1) for side in ((along, s * edge), (s * edge, along))]
    )
    for index, (origin, end) in enumerate(pairs):
        walls = shapely.union_all(
            [shapely.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for x, y in obstacles - {origin, end}]
        )
        rays = shapely.linestrings(np.stack([np.broadcast_to(origin, rim.shape), rim + end], axis=1))
        cut = shapely.intersects(walls, rays)
        assert (partly[index], wholly[index]) == (cut.any(), cut.all())
