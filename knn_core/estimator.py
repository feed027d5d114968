"""What scikit-learn asks of a model, written without importing it.

Where it wants objects of its own, they are taken from the copy that the caller has loaded.
"""

import inspect
import sys
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from knn_core.checks import Features, check_choice


class NotFittedError(ValueError, AttributeError):
    """A model was asked a question before it had seen any points."""


class Estimator:
    """Lets `clone`, `Pipeline` and `GridSearchCV` read and set a constructor's arguments."""

    features_: Features  # set by `fit`
    _role: ClassVar[str]  # classifier or regressor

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

    @property
    def n_features_in_(self) -> int:
        return self.features_.number

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        names = self.features_.names
        if not names or not all(isinstance(name, str) for name in names):
            raise AttributeError("The training points had no column names. Fit on a data frame.")
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]
        own = {f"{self._role}_tags": getattr(utils, f"{self._role.title()}Tags")()}
        return utils.Tags(self._role, utils.TargetTags(required=True), **own)

    def get_metadata_routing(self) -> Any:
        """A `Pipeline` that routes metadata always hands `sample_weight` on to `score`."""
        routing = sys.modules["sklearn.utils.metadata_routing"]
        request = routing.MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=True)
        return request

    def _check_fitted(self) -> None:
        if not hasattr(self, "features_"):
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(
                f"This {type(self).__name__} is not fitted: it has no training points. "
                "Call fit(X, y) first."
            )
