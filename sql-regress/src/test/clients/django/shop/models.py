from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now


class Country(models.Model):
    code = models.CharField(max_length=2, unique=True)


class Customer(models.Model):
    name = models.CharField(max_length=40, db_index=True)
    country = models.ForeignKey(Country, models.PROTECT)
    joined = models.DateTimeField(db_default=Now())
    tags = ArrayField(models.TextField(), default=list, blank=True)
    profile = models.JSONField(default=dict, blank=True)


class Purchase(models.Model):
    pk = models.CompositePrimaryKey("customer_id", "number")
    customer = models.ForeignKey(Customer, models.CASCADE)
    number = models.PositiveIntegerField()
    total = models.DecimalField(max_digits=10, decimal_places=2)
