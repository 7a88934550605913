"""The two things that scikit-learn wants in its own classes. It is never imported otherwise."""

import sys
from typing import Any

lazy from sklearn import utils


class NotFittedError(ValueError, AttributeError):
    """A model was used before it was fitted."""


def not_fitted(message: str) -> Exception:
    """scikit-learn's NotFittedError if it is in use, else ours. Both are ValueErrors."""
    exceptions = sys.modules.get("sklearn.exceptions")
    return exceptions.NotFittedError(message) if exceptions else NotFittedError(message)


def tags(estimator: Any) -> Any:
    """What scikit-learn asks an estimator about itself."""
    kind = getattr(estimator, "_estimator_type", None)
    poor = getattr(estimator, "_scores_poorly", False)
    return utils.Tags(
        estimator_type=kind,
        target_tags=utils.TargetTags(required=kind is not None),
        classifier_tags=utils.ClassifierTags(poor_score=poor) if kind == "classifier" else None,
        regressor_tags=utils.RegressorTags(poor_score=poor) if kind == "regressor" else None,
        transformer_tags=utils.TransformerTags() if hasattr(estimator, "transform") else None,
        input_tags=utils.InputTags(
            allow_nan=estimator._accepts_missing,
            pairwise=estimator._is_pairwise,
            positive_only=getattr(estimator, "metric", None) == "precomputed",
        ),
    )
