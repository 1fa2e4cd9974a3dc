"""`FootLock` and `FootIK`. `prepare.py` finds where each ankle belongs; `legs.py` puts it there."""
