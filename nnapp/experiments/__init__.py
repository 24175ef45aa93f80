"""Runs, sweeps, scores, diagnoses and teaching."""
