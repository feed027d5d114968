"""The controls and panels that a lesson's step can ask for. Templates test them with `shows`."""

CONTROLS = (
    # On several pages.
    "k",
    "p",
    "standardize",
    "caption",
    "tabs",
    "zoom",
    # In the playground.
    "vote",
    "neighbours",
    "layers",
    "weights",
    # Choosing k.
    "plane",
    "readings",
    "play",
    "best",
    "test",
    "folds",
    "samples",
    "notes",
    "odd",
    "threshold",
    # The kd-tree.
    "steps",
    "diagram",
    "code",
    "found",
    "by_size",
    "by_dimension",
    "gap",
    # Beyond the plane.
    "features",
    "axes",
    "shares",
    "extra",
    "distances",
    "shift",
    "mistakes",
    "line",
)
