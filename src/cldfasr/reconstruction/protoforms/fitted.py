"""Written by benchmarks/protoform_weights.py."""

# The calibration of a sound's probability, and of a form's.
OF_SOUNDS = 0.419, -1.305, 0.367, -0.497
OF_FORMS = 0.613, -0.397, 0.097, -0.032
