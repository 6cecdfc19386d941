"""The large and wide problems of paths and the lasso with a bound."""

from ...generate.ladders import COLUMNS, OUTPUTS, ROWS, WIDTH, given, l1_bound, up_to

LAR = (ROWS, up_to(WIDTH, columns=17))
LINF_PATH = (ROWS, up_to(WIDTH, columns=17))
HUBER_PATH = given(lambda draw, data: {"delta": 4.0}, up_to(WIDTH, columns=17))
LASSO_BOUND = given(l1_bound, ROWS, up_to(COLUMNS, columns=65), OUTPUTS, up_to(WIDTH, columns=61))
