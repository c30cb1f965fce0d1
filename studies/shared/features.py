"""Convert feature rows to sparse matrices for scikit-learn."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array


def build_feature_matrix(features: pl.DataFrame, row_count: int) -> csr_array[np.float32]:
    """Return a matrix with `row_count` rows, and one column per feature in sorted order.

    `features` has the columns `row` (0-based), `feature` and `value`.
    """
    features = features.sort("row", "feature")
    columns = features["feature"].rank("dense").cast(pl.Int32).to_numpy() - 1
    coordinates = (features["row"].cast(pl.Int32).to_numpy(), columns)
    values = features["value"].cast(pl.Float32).to_numpy()
    return csr_array((values, coordinates), shape=(row_count, int(columns.max(initial=0)) + 1))
