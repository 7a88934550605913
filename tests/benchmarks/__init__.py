"""Timings beside scikit-learn and R: python -m tests.benchmarks"""
