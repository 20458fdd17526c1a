import time
from concurrent.futures import ThreadPoolExecutor

receipts = []


def print_receipt() -> None:
    draft = bytearray(200_000)
    receipts.append(bytes(draft[:50_000]))  # leak


def charge_card() -> None:
    time.sleep(0.005)  # wait


with ThreadPoolExecutor(4) as idlers:
    list(idlers.map(time.sleep, [0.01] * 4))
    for _ in range(100):
        print_receipt()
        charge_card()
