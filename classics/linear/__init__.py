"""Linear and logistic regression with an elastic-net penalty. Start with problem.py."""
