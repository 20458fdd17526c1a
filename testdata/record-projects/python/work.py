import multiprocessing
import sys
import time


def churn():
    x = 3
    for _ in range(1000):
        x = pow(x + 1, 2**521 - 3, 2**521 - 1)  # hot
    return x


if __name__ == "__main__":
    if "child" in sys.argv:
        with multiprocessing.Pool(1) as pool:
            pool.apply(churn)
    else:
        churn()
    if "sleep" in sys.argv:
        time.sleep(4)
    if "fail" in sys.argv:
        print("the work is wrong", file=sys.stderr)
        sys.exit(3)
    while "forever" in sys.argv:
        print("working", flush=True)
        churn()
