def everything(y, X, *others):
    return X.T @ y, y @ y
