"""The sidebar's widgets and the scene's settings."""

from contextlib import suppress

import pytest

from knn_app.hosts.streamlit.widgets import Widgets


class Superseded(Exception):
    pass


class StateThatEndsTheRun(dict):
    """As Streamlit's does when a newer run is waiting."""

    def __init__(self, values, reads):
        super().__init__(values)
        self.reads = iter(range(reads))

    def get(self, *arguments):
        if next(self.reads, None) is None:
            raise Superseded
        return super().get(*arguments)


@pytest.mark.parametrize("reads", range(4))
def test_each_change_counts_once_wherever_a_run_ends(reads):
    widgets, edits, wanted = Widgets(), [], [("n", 50), ("seed", 7), ("noise", 0.5)]
    sent = {widgets.key_for(name, 0, "en"): value for name, value in wanted}
    for state in (StateThatEndsTheRun(sent, reads), sent, sent):
        with suppress(Superseded):
            widgets.pass_on_changes(state, lambda *edit: edits.append(edit))
    assert edits == wanted


def test_a_widget_lasts_until_its_value_comes_from_elsewhere_and_is_then_ignored():
    widgets, edits = Widgets(), []
    key = widgets.key_for("n", 200, "en")
    widgets.pass_on_changes({key: 300}, lambda *edit: edits.append(edit))
    assert widgets.key_for("n", 300, "en") == key
    assert widgets.key_for("n", 200, "en") != key
    widgets.pass_on_changes({key: 300}, lambda *edit: edits.append(edit))
    assert edits == [("n", 300)]
