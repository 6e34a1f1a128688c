"""Distances between languages."""
