import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from minder.trace import arrays

cuts = st.integers(0, 11)


@given(st.lists(st.none() | st.floats(allow_nan=False)), cuts)
def test_numbers_are_arrow_s_own_with_zero_for_null(values, cut):
    valid = np.array([value is not None for value in values], bool)
    array = arrays.to_arrow(np.array(values, float), valid)[cut:]
    assert array.to_pylist() == values[cut:]
    assert arrays.numbers(array).tolist() == [value or 0.0 for value in values[cut:]]
    assert arrays.present(array).tolist() == valid[cut:].tolist()


@given(st.lists(st.none() | st.booleans()), cuts)
def test_truths_are_arrow_s_own_with_false_for_null(values, cut):
    truths = arrays.truths(pa.array(values, pa.bool_())[cut:])
    assert truths.tolist() == [bool(value) for value in values[cut:]]
    assert arrays.to_arrow(truths).to_pylist() == truths.tolist()


@given(st.lists(st.text()))
def test_texts_make_the_array_that_arrow_would(words):
    made = arrays.texts(words)
    made.validate(full=True)
    assert made == pa.array(words, pa.string())
