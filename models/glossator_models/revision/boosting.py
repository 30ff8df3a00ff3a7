"""A score that starts as a fixed formula and is corrected by boosted trees as examples accumulate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from lightgbm import Booster, Dataset, train
from numpy.typing import ArrayLike

from glossator_models.revision.reading import Floats

# Rows of one case are far from independent, so the number of trees follows the number of cases.
_CASES_PER_TREE = 4
_MANY_CASES = 400


@dataclass(frozen=True)
class Table:
    """Rows of named features, and the fixed formula's score for each."""

    names: Sequence[str]
    features: Floats
    prior: Floats

    @classmethod
    def of(cls, features: Mapping[str, ArrayLike], prior: Floats) -> "Table":
        """A feature is one value per row, or one for all rows."""
        matrix = np.empty((len(prior), len(features)), np.float32)
        for column, values in enumerate(features.values()):
            matrix[:, column] = values
        return cls(list(features), matrix, prior)

    @classmethod
    def stack(cls, tables: Sequence["Table"]) -> "Table":
        features = np.concatenate([table.features for table in tables])
        return cls(tables[0].names, features, np.concatenate([table.prior for table in tables]))

    def rows(self, chosen: Any) -> "Table":
        return Table(self.names, self.features[chosen], self.prior[chosen])


@dataclass(frozen=True)
class Trees:
    """With no booster, the fixed formula alone."""

    booster: Booster | None = None

    @classmethod
    def fit(
        cls,
        table: Table,
        truth: Floats,
        cases: int,
        settings: Mapping[str, Any],
        weights: Floats | None = None,
    ) -> "Trees":
        rounds = min(settings["num_iterations"], cases // _CASES_PER_TREE)
        if not rounds:
            return cls()
        common = {"verbosity": -1, "deterministic": True, "force_col_wise": True, "max_bin": 63}
        # Trees on a busy machine grow faster on one thread than on several that wait for each other.
        options = {**common, "num_threads": 1, **settings, "num_iterations": rounds}
        # A penalty that suits thousands of cases would forbid every split among a few dozen.
        options["lambda_l2"] = options.get("lambda_l2", 0) * min(1, cases / _MANY_CASES) ** 2
        rows = Dataset(table.features, truth, weight=weights, init_score=table.prior, feature_name=list(table.names))
        return cls(train(options, rows))

    @classmethod
    def from_text(cls, text: str | None) -> "Trees":
        return cls(Booster(model_str=text) if text else None)

    def to_text(self) -> str | None:
        return self.booster.model_to_string() if self.booster else None

    def score(self, table: Table) -> Floats:
        if self.booster is None:
            return table.prior
        return np.asarray(table.prior + self.booster.predict(table.features, raw_score=True, num_threads=1))
