"""Trees as arrays: reading, matching tips to languages, summaries."""
