"""Linear and logistic regression. Read logistic.py, then newton.py, then penalties.py."""
