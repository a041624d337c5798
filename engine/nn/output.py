"""What the output layers of all models of words share."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn


def unigram_bias(counts: NDArray[np.int64]) -> nn.Parameter:
    """b_i = ln(count_i + 1), less a constant. Starting as the unigram model saves the steps to learn it."""
    frequencies = torch.tensor(counts + 1.0, dtype=torch.float32)
    return nn.Parameter((frequencies / frequencies.mean()).log())
