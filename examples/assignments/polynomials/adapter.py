def powers(student, x, degree):
    return student.Polynomial.powers(x[:, None], degree)


def weights(student, x, y, degree, lam):
    model = student.Polynomial(degree, lam)
    model.fit(x[:, None], y[:, None])
    return model.weights


def predictions(student, x, y, x_new, degree, lam):
    model = student.Polynomial(degree, lam)
    model.fit(x[:, None], y[:, None])
    return model.predict(x_new[:, None])


def curve(student, x, y, x_new, y_new, lam, degree):
    columns = (values[:, None] for values in (x[:8], y[:8], x_new, y_new))
    return student.learning_curve(*columns, lam, degree)
