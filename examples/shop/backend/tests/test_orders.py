import pytest
from sqlalchemy import create_engine
from sqlalchemy.orm import Session

from app.models import Base, Product
from app.orders import place_order


@pytest.fixture
def session():
    engine = create_engine("sqlite://")
    Base.metadata.create_all(engine)
    with Session(engine) as opened:
        yield opened


def test_an_order_is_priced_from_the_catalogue(session):
    session.add_all([Product(id=1, name="Mug", price_cents=900), Product(id=2, name="Tea", price_cents=450)])
    assert place_order(session, [1, 2, 2]).total_cents == 1800
