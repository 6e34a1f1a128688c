"""Long work: sent to other machines, and kept in parts so that it can resume."""
