from django.db import migrations, models
from django.db.models.functions import Now


class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel(
            "Country",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=2, unique=True)),
            ],
        ),
        migrations.CreateModel(
            "Customer",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=20)),
                ("country", models.ForeignKey("shop.Country", models.PROTECT)),
                ("joined", models.DateTimeField(db_default=Now())),
            ],
        ),
        migrations.CreateModel(
            "Purchase",
            [
                ("pk", models.CompositePrimaryKey("customer_id", "number", serialize=False)),
                ("customer", models.ForeignKey("shop.Customer", models.CASCADE)),
                ("number", models.PositiveIntegerField()),
                ("amount", models.IntegerField()),
            ],
        ),
    ]
