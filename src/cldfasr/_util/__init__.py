"""What every layer needs: errors, progress, limits, kernels, threads and checkpoints."""
