from fastapi import FastAPI
from sqlalchemy import create_engine, text
from sqlalchemy.orm import Session

from app import orders
from app.models import Base

engine = create_engine("sqlite:///shop.db")
Base.metadata.create_all(engine)
app = FastAPI(title="Shop")


@app.get("/v1/health")
def health() -> dict:
    with Session(engine) as session:
        return {"database": session.scalar(text("select 1")) == 1}


@app.get("/v1/products")
def products() -> list[dict]:
    with Session(engine) as session:
        return [{"id": p.id, "name": p.name, "price_cents": p.price_cents} for p in orders.list_products(session)]


@app.post("/v1/orders")
def place_order(product_ids: list[int]) -> dict:
    with Session(engine) as session:
        order = orders.place_order(session, product_ids)
        return {"id": order.id, "total_cents": order.total_cents}
