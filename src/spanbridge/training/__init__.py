"""Training, tuning, export and cross-validation. Needs the `train` extra."""
