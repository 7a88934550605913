"""Many classifiers that vote: bagging, forests and boosting."""
