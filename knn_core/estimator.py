"""What scikit-learn asks of a classifier, written without importing it."""

import inspect
from types import SimpleNamespace
from typing import Any, Self

from knn_core.checks import check_choice


class Estimator:
    """Lets `clone`, `Pipeline` and `GridSearchCV` read and set a constructor's arguments."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            check_choice("The parameter", name, self.get_params())
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({arguments})"

    def __sklearn_tags__(self) -> SimpleNamespace:
        """The fields of `sklearn.utils.Tags`, for a classifier of dense numeric tables."""
        return SimpleNamespace(
            estimator_type="classifier",
            requires_fit=True,
            transformer_tags=None,
            regressor_tags=None,
            classifier_tags=_flags(on="multi_class", off="multi_label poor_score"),
            target_tags=_flags(
                on="required single_output",
                off="one_d_labels two_d_labels positive_only multi_output",
            ),
            input_tags=_flags(
                on="two_d_array",
                off="one_d_array three_d_array sparse categorical string dict positive_only "
                "allow_nan pairwise",
            ),
            array_api_support=False,
            no_validation=False,
            non_deterministic=False,
            _skip_test=False,
        )


def _flags(on: str, off: str) -> SimpleNamespace:
    return SimpleNamespace(**dict.fromkeys(on.split(), True), **dict.fromkeys(off.split(), False))
