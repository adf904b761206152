SELECT create_reference_table('label');
SELECT create_distributed_table('customer', 'id');
SELECT create_distributed_table('customer_label', 'customer_id');
SELECT create_distributed_table('purchase', 'customer_id');
SELECT create_distributed_table('vehicle', 'id');
SELECT create_distributed_table('truck', 'id');
