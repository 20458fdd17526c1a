import time


def churn():
    x = 3
    while time.process_time() < 1:
        x = pow(x + 1, 2**521 - 3, 2**521 - 1)
    return x


churn()
