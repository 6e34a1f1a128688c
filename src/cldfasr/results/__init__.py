"""One object for each kind of result, which writes itself as CLDF and loads back equal."""
