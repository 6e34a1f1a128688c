"""The asr.* commands of cldfbench."""
