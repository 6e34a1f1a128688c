"""Files: bytes to tables, finding a CLDF dataset, and writing one whole."""
