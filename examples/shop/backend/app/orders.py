from sqlalchemy import select
from sqlalchemy.orm import Session

from app.models import Order, Product


def list_products(session: Session) -> list[Product]:
    return list(session.scalars(select(Product).order_by(Product.name)))


def place_order(session: Session, product_ids: list[int]) -> Order:
    order = Order(total_cents=sum(session.get_one(Product, number).price_cents for number in product_ids))
    session.add(order)
    session.commit()
    return order
