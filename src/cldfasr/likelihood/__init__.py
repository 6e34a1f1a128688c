"""The likelihood of cognate characters on a tree."""
