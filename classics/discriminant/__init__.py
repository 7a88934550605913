"""Rules that model each class as a Gaussian, and Fisher's discriminants."""
