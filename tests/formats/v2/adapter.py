def ridge(student, X, y, lam):
    return student.ridge(y, X, lam)
