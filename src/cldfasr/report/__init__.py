"""The HTML report, figures and tables for notebooks, all made from a written result."""
