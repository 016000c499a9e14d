"""Predictions, steps, confidence and calibration: pure, with no I/O."""
