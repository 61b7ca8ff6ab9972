"""How far a model's predictions lie from the data."""

import numpy as np


def observed_as(
    predicted: np.ndarray, data: np.ndarray, errors: np.ndarray, rescale: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Predictions on the data's scale, with the scale and the offset that put them there.

    The last axis runs over observations. The scale is never negative, so a model cannot fit by
    being turned upside down.
    """
    ones = np.ones(predicted.shape[:-1])
    if not rescale:
        return predicted, ones, 0 * ones
    weights = errors**-2 / (errors**-2).sum()
    centre = predicted @ weights
    centred = predicted - centre[..., None]
    spread = centred**2 @ weights
    scale = np.maximum(0, centred @ (weights * data) / np.where(spread > 0, spread, np.inf))
    offset = weights @ data - scale * centre
    return predicted * scale[..., None] + offset[..., None], scale, offset


def loss(predicted: np.ndarray, data: np.ndarray, errors: np.ndarray, rescale: bool) -> np.ndarray:
    """The mean squared miss, in standard errors."""
    misses = (observed_as(predicted, data, errors, rescale)[0] - data) / errors
    return np.asarray((misses**2).mean(axis=-1))
