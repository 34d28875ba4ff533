"""Diabetes prediction: filters, honest evaluation and calibrated risk."""
