"""Methods that tell which classes an ancestor had, and their evaluation."""
