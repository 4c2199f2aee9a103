"""Money is Decimal, and is rounded here alone."""

from decimal import ROUND_HALF_UP, ROUND_UP, Decimal
from typing import NamedTuple

CENT = Decimal("0.01")
ZERO = Decimal("0.00")


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def cents_up(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_UP)


def written(amount: Decimal, currency: str) -> str:
    return f"{cents(amount):,} {currency}".strip()


class Price(NamedTuple):
    """What the worker gets, and what is charged on top."""

    amount: Decimal
    fee: Decimal = ZERO
    tax: Decimal = ZERO

    @property
    def total(self) -> Decimal:
        return self.amount + self.fee + self.tax

    def times(self, count: int) -> "Price":
        return Price(self.amount * count, self.fee * count, self.tax * count)

    def scaled_to(self, amount: Decimal) -> "Price":
        """Another amount at the same rates, rounded up."""
        return Price(amount, *(cents_up(part * amount / self.amount) for part in (self.fee, self.tax)))
