"""Subclasses of LingPy's classes."""
