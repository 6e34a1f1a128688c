"""What the commands share. cldfbench takes every module in `commands` for a command."""
