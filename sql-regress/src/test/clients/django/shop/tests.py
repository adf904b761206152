from io import StringIO

from django.contrib.auth.models import User
from django.contrib.postgres.search import SearchQuery, SearchRank, SearchVector
from django.core.management import call_command
from django.db import IntegrityError, transaction
from django.db.models import Count, F, OuterRef, Subquery, Sum, Window
from django.db.models.functions import Rank
from django.test import TestCase, TransactionTestCase

from .models import Country, Customer, Purchase


class ShopCase(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.peru = Country.objects.create(code="PE")
        cls.ana, cls.bo, cls.cy = Customer.objects.bulk_create(
            Customer(name=name, country=cls.peru, tags=[name.lower()], profile={"visits": visits})
            for visits, name in enumerate(["Ana", "Bo", "Cy"])
        )
        Purchase.objects.bulk_create(
            Purchase(customer=customer, number=number, total=total)
            for customer, number, total in [(cls.ana, 1, 5), (cls.ana, 2, 7), (cls.bo, 1, 20)]
        )


class QueryTest(ShopCase):
    def test_aggregates_windows_and_subqueries(self):
        latest = Purchase.objects.filter(customer=OuterRef("pk")).order_by("-number").values("total")[:1]
        rows = Customer.objects.annotate(
            spent=Sum("purchase__total", default=0), place=Window(Rank(), order_by="-spent"), latest=Subquery(latest)
        )
        self.assertEqual(
            list(rows.order_by("name").values_list("name", "spent", "place", "latest")),
            [("Ana", 12, 2, 7), ("Bo", 20, 1, 20), ("Cy", 0, 3, None)],
        )
        self.assertEqual(Country.objects.annotate(n=Count("customer")).get().n, 3)

    def test_arrays_and_json(self):
        self.assertEqual(Customer.objects.get(tags__contains=["bo"]), self.bo)
        self.assertEqual(Customer.objects.get(profile__visits__gt=1), self.cy)

    def test_text_search(self):
        self.assertEqual(Customer.objects.get(name__search="ana"), self.ana)
        rank = SearchRank(SearchVector("name", weight="A"), SearchQuery("bo or dee", search_type="websearch"))
        self.assertEqual(Customer.objects.annotate(rank=rank).get(rank__gt=0), self.bo)

    def test_update_or_create_locks_by_any_column(self):
        customer, created = Customer.objects.update_or_create(name="Bo", defaults={"tags": ["new"]})
        self.assertEqual((customer, created), (self.bo, False))
        self.assertEqual(Customer.objects.get(tags=["new"]), self.bo)

    def test_bulk_writes(self):
        Purchase.objects.bulk_create(
            [Purchase(customer=self.ana, number=2, total=8), Purchase(customer=self.cy, number=1, total=1)],
            update_conflicts=True,
            unique_fields=["customer", "number"],
            update_fields=["total"],
        )
        Purchase.objects.filter(customer__name="Ana").update(total=F("total") * 2)
        self.assertEqual([each.total for each in Purchase.objects.order_by("total").iterator(2)], [1, 10, 16, 20])


class AdminTest(ShopCase):
    def setUp(self):
        self.client.force_login(User.objects.create_superuser("root"))

    def test_search(self):
        page = self.client.get("/admin/shop/customer/", {"q": "an", "country__id__exact": self.peru.pk})
        self.assertEqual(list(page.context["cl"].result_list), [self.ana])

    def test_change_and_delete(self):
        url = f"/admin/shop/customer/{self.ana.pk}/"
        form = {"name": "Anna", "country": self.peru.pk, "joined_0": "2024-07-01", "joined_1": "10:00", "profile": "[1]"}
        self.assertEqual(self.client.post(url + "change/", form).status_code, 302)
        self.assertEqual(Customer.objects.get(joined__hour=10, joined__year=2024).name, "Anna")
        self.assertContains(self.client.get(url + "history/"), "Changed Name")
        self.client.post(url + "delete/", {"post": "yes"})
        self.assertEqual(Purchase.objects.get().customer, self.bo)


class CommitTest(TransactionTestCase):
    reset_sequences = True

    def test_foreign_keys_are_checked_at_commit(self):
        with transaction.atomic():
            Purchase.objects.create(customer_id=1, number=1, total=3)
            Customer.objects.create(name="Late", country=Country.objects.create(code="CL"))
        with self.assertRaises(IntegrityError), transaction.atomic():
            Purchase.objects.create(customer_id=2, number=1, total=3)
        self.assertEqual(Purchase.objects.get().customer.name, "Late")

    def test_inspectdb(self):
        models = StringIO()
        call_command("inspectdb", "shop_purchase", stdout=models)
        self.assertIn("models.CompositePrimaryKey('customer_id', 'number')", models.getvalue())
        self.assertIn("models.ForeignKey('ShopCustomer'", models.getvalue())
