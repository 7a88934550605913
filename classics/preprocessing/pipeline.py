"""Steps and a final model as one estimator, so that resampling refits all of them."""

from collections.abc import Sequence
from typing import Any, Self

from classics.core.estimator import Estimator, clone, is_estimator, takes
from classics.core.models import is_classifier
from classics.core.table import Table
from classics.core.text import sections
from classics.numerics.arrays import Array, Data
from classics.preprocessing.wrapper import Wrapper, input_for, names_after


class Pipeline(Wrapper):
    """Each step is fitted to what the steps before it make of the learning set.

    New cases go through the same fitted steps, and the last one, `model_`, predicts them.
    A step's arguments are reached by its class in lower case, as in `selectfeatures__k`,
    or by the name in a pair (name, step). After `fit`, `steps_` and `pipeline[i]` give
    the fitted copies.

    The pipeline does not pass on its model's own estimates of error, such as out-of-bag:
    once a step has seen all the labels they are optimistic. Use `cross_validate`.

    Properties: tests/spec/test_preprocessing.py and test_resampling.py.
    """

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps = steps

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Fit the steps in turn. `groups` goes to those that resample inside their own fit."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Data, groups: Data) -> None:
        *transformers, model = clone(self._checked_steps())
        X = Table(X, self.feature_names_, self.levels_, self._row_names)
        for step in transformers:
            _fit_step(step, X, y, groups)
            X = step.transform(input_for(step, X))
        _fit_step(model, X, y, groups)
        self.steps_ = [*transformers, model]

    def _prepared(self, X: Data) -> Array:
        """New cases after every step but the last. `Wrapper` hands them to `model_`."""
        X = self._named(self._new_cases(X))
        for step in self.steps_[:-1]:
            X = step.transform(input_for(step, X))
        return X

    @property
    def model_(self) -> Any:
        """The last step, fitted."""
        return self.steps_[-1]

    def __getitem__(self, index: int) -> Any:
        self._require_fit()
        return self.steps_[index]

    def _describe(self) -> str:
        parts = [f"Step {i}: {step!r}\n{_summary(step)}" for i, step in enumerate(self.steps_, 1)]
        warning = (
            "Any error that the last step reports has seen the labels through the steps before "
            "it.\nIt is not the pipeline's error: cross_validate gives that."
        )
        return sections(*parts, warning if len(parts) > 1 and is_classifier(self) else "")

    # The steps as arguments

    def _parts(self) -> dict[str, Any]:
        """The steps by name. One whose name is taken gets its place added, as in impute3."""
        parts: dict[str, Any] = {}
        for step in self.steps if isinstance(self.steps, list | tuple) else ():
            name, step = step if isinstance(step, tuple) else (type(step).__name__.lower(), step)
            if is_estimator(step):
                parts[f"{name}{len(parts) + 1}" if name in parts else name] = step
        return parts

    def set_params(self, **params: Any) -> Self:
        """Change a step's arguments, or replace a step by its name."""
        parts = self._parts()
        if replaced := {name: params.pop(name) for name in list(params) if name in parts}:
            self.steps = list((parts | replaced).items())
        return super().set_params(**params)

    def _checked_steps(self) -> list[Any]:
        steps = list(self._parts().values())
        if not steps or len(steps) != len(self.steps):
            raise ValueError(
                f"steps must be a list such as [Standardize(), KNN()], not {self.steps!r}."
            )
        for step in steps[:-1]:
            if not hasattr(step, "transform"):
                raise ValueError(f"{step!r} does not transform, so it can only be the last step.")
        return steps

    @property
    def _template(self) -> Any:
        return self._checked_steps()[-1]

    @property
    def _is_pairwise(self) -> bool:
        return any(getattr(step, "_is_pairwise", False) for step in self._parts().values())

    def _names_out(self, names: Array) -> Array:
        for step in self.steps_:
            names = names_after(step, names)
        return names


def _fit_step(step: Any, X: Array, y: Data, groups: Data) -> None:
    options = {"groups": groups} if groups is not None and takes(step, "groups") else {}
    step.fit(input_for(step, X), y, **options)


def _summary(step: Any) -> str:
    return step.summary() if isinstance(step, Estimator) else ""
