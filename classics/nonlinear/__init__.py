"""Support vector machines, a neural network, and smoothers."""
