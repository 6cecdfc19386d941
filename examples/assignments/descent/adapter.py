def ridge(student, X, y, lam):
    weights, _ = student.shrunken(y, X, lam)
    return weights
