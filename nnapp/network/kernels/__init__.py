"""The speed tricks. Each gives the numbers that the plain formula would, so a reader can skip them."""

import sys
import warnings

if (
    sys.platform == "darwin"
):  # Accelerate raises these on sound products. We check the weights instead.
    warnings.filterwarnings("ignore", ".* encountered in (matmul|dot)", RuntimeWarning, r"nnapp\.")
