"""What every method shares: the estimator protocol, input checks, decisions, metrics, splits."""

from classics.core.allocator import keep_freed_memory

keep_freed_memory()
