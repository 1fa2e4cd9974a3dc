"""Joints, solved eight at a time in the same sub-steps as contacts.

Each kind only writes rows of a Jacobian; `solve.py` treats all kinds alike.
"""
