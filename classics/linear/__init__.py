"""Linear and logistic regression. Read logistic.py, newton.py, and for a penalty elastic_net.py."""
