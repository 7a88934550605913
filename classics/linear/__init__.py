"""Regression with an elastic-net penalty. Start with families.py and newton.py."""
