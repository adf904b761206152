import enum
import os
from decimal import Decimal
from unittest import TestCase, main

from sqlalchemy import ForeignKey, Index, MetaData, Numeric, create_engine, func, inspect, select
from sqlalchemy.dialects.postgresql import JSONB, insert
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship, selectinload


class Tier(enum.Enum):
    basic = 1
    gold = 2


class Base(DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customer"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(comment="As on the card")
    tier: Mapped[Tier] = mapped_column(server_default="basic")
    profile: Mapped[dict | None] = mapped_column(JSONB)
    purchases: Mapped[list["Purchase"]] = relationship(cascade="all, delete-orphan", order_by="Purchase.number")
    __table_args__ = (Index("gold_names", func.lower(name), postgresql_where=tier == "gold"),)


class Purchase(Base):
    __tablename__ = "purchase"
    customer_id: Mapped[int] = mapped_column(ForeignKey("customer.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    total: Mapped[Decimal] = mapped_column(Numeric(10, 2))


class ShopTest(TestCase):
    def test_shop(self):
        engine = create_engine("postgresql+psycopg://")
        self.addCleanup(engine.dispose)
        Base.metadata.create_all(engine)
        with Session(engine) as session:
            if os.environ["DISTRIBUTE"] == "true":
                session.execute(select(func.create_distributed_table("customer", "id")))
                session.execute(select(func.create_distributed_table("purchase", "customer_id")))
            self.write(session)
            self.read(session)
        self.reflect(engine)

    def write(self, session):
        for n in range(1, 21):
            purchases = [Purchase(number=i, total=n) for i in range(n % 3)]
            session.add(Customer(name=f"c{n}", profile={"visits": n}, purchases=purchases))
        session.commit()
        locked = session.scalars(select(Customer).filter_by(name="c5").with_for_update()).one()
        locked.tier = Tier.gold
        upsert = insert(Purchase).values(customer_id=locked.id, number=0, total=100)
        added = {"total": Purchase.total + upsert.excluded.total}
        upsert = upsert.on_conflict_do_update(constraint="purchase_pkey", set_=added)
        self.assertEqual(session.scalar(upsert.returning(Purchase.total)), 105)
        session.delete(session.get(Customer, 20))
        session.commit()

    def read(self, session):
        spent = func.sum(Purchase.total)
        top = select(Customer.name, Customer.tier, spent).join(Purchase).group_by(Customer.id).order_by(spent.desc())
        self.assertEqual(session.execute(top.limit(2)).all(), [("c5", Tier.gold, 110), ("c17", Tier.basic, 34)])
        regulars = select(Customer).where(Customer.profile["visits"].as_integer() > 16).order_by(Customer.id)
        streamed = session.scalars(regulars.options(selectinload(Customer.purchases)).execution_options(yield_per=2))
        self.assertEqual([len(each.purchases) for each in streamed], [2, 0, 1])

    def reflect(self, engine):
        found = MetaData()
        found.reflect(engine)
        self.assertEqual([table.name for table in found.sorted_tables], ["customer", "purchase"])
        customer = found.tables["customer"].c
        self.assertEqual((customer.name.comment, customer.tier.type.enums), ("As on the card", ["basic", "gold"]))
        (index,) = inspect(engine).get_indexes("customer")
        self.assertEqual(index["expressions"], ["lower(name::text)"])
        self.assertEqual(index["dialect_options"]["postgresql_where"], "(tier = 'gold'::tier)")
        (key,) = inspect(engine).get_foreign_keys("purchase")
        self.assertEqual((key["referred_table"], key["options"]), ("customer", {"ondelete": "CASCADE"}))


main()
