"""What every method shares: the estimator protocol, input checks, decisions, metrics, splits."""
