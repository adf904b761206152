from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("shop", "0002_layout")]
    operations = [
        migrations.AlterField("Customer", "name", models.CharField(max_length=40, db_index=True)),
        migrations.AddField("Customer", "tags", ArrayField(models.TextField(), default=list, blank=True)),
        migrations.AddField("Customer", "profile", models.JSONField(default=dict, blank=True)),
        migrations.RenameField("Purchase", "amount", "total"),
        migrations.AlterField("Purchase", "total", models.DecimalField(max_digits=10, decimal_places=2)),
    ]
