import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from agents.backends.api.png import encode_png

SIDES = st.integers(1, 9)
SHAPES = st.tuples(SIDES, SIDES) | st.tuples(SIDES, SIDES, st.integers(1, 4))


@given(arrays(np.uint8, SHAPES))
def test_pillow_reads_back_every_pixel(array):
    for pixels in (array, array[::-1, ::2], array.swapaxes(0, 1)):
        png = encode_png(pixels)
        Image.open(io.BytesIO(png)).verify()
        assert np.array_equal(np.atleast_3d(Image.open(io.BytesIO(png))), np.atleast_3d(pixels))


@pytest.mark.parametrize(
    "pixels", [np.zeros((4, 4, 3)), np.zeros((3, 8, 8), np.uint8), np.zeros((0, 4, 3), np.uint8)]
)
def test_what_is_no_image_is_refused(pixels):
    with pytest.raises(ValueError, match="must be uint8 with 1 to 4 channels"):
        encode_png(pixels)
