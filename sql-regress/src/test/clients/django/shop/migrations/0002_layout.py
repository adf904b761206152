import os

from django.db import migrations

LAYOUT = [
    "SELECT create_reference_table('shop_country')",
    "SELECT create_distributed_table('shop_customer', 'id')",
    "SELECT create_distributed_table('shop_purchase', 'customer_id')",
]


class Migration(migrations.Migration):
    dependencies = [("shop", "0001_initial")]
    operations = [migrations.RunSQL(LAYOUT if os.environ["DISTRIBUTE"] == "true" else [], [])]
