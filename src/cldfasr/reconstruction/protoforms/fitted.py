"""Written by benchmarks/protoform_weights.py."""

# The calibration of a sound's probability, and of a form's.
OF_SOUNDS = 0.432, -1.394, 0.412, -0.413
OF_FORMS = 0.677, -0.428, 0.189, 0.252
