from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.text import counting


@given(st.lists(st.text("abé😀 ", max_size=3), max_size=60), st.integers(1, 9))
def test_piles_sort_as_python_does(texts, pile):
    with patch.object(counting, "_PILE", pile):
        distinct, places = counting.distinct_in_order(texts)
    assert distinct == sorted(set(texts))
    assert [distinct[place] for place in places] == texts
