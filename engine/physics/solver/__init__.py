"""The constraint solver: soft contacts over sub-steps, eight at a time. `step.py` is the loop."""
