"""Short torch versions of the models that SeqLab trains with faster code. They are here to be read.

Nothing trains with them. Tests check that each gives the same outputs and gradients as the fast one.
"""
