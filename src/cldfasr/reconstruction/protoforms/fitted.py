"""Written by benchmarks/protoform_weights.py."""

# The calibration of a sound's probability, and of a form's.
OF_SOUNDS = 0.505, -1.092, 0.429, -1.100
OF_FORMS = 0.670, -0.157, -0.012, -0.361
