"""Laws: properties of every right answer, with one module for each family of methods.

>>> import numpy as np
>>> from lsqcert.properties import pose, weighted_orthogonality
>>> def fit(X, y, w):
...     return np.linalg.lstsq(X * w[:, None], y * w)[0]
>>> weighted_orthogonality(fit, pose("wls", X=[[1], [1]], y=[0, 1], w=[1, 2]))
Traceback (most recent call last):
  ...
lsqcert.properties.laws.law.BrokenLawError: Breaks weighted orthogonality: XᵀWr = -0.4, should be 0.
"""
