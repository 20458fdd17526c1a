"""A fixed amount of work, nearly all of it on one line."""


def churn():
    x = 3
    for _ in range(1500):
        x = pow(x + 1, 2**521 - 3, 2**521 - 1)
    return x


churn()
