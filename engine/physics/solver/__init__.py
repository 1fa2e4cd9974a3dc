"""The solver: contacts and joints over sub-steps, eight at a time. `step.py` is the loop."""
