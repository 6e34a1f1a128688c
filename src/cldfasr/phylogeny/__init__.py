"""Making trees: joining, rooting, branch lengths."""
