# A class in the style of scikit-learn needs no adapter. Nor would a function of X, y and lam.
version: 2
tasks:
  - {method: ridge, function: Ridge}
