SELECT create_reference_table('country');
SELECT create_distributed_table('tenant', 'id');
SELECT create_distributed_table('orders', 'tenant_id');
SELECT create_distributed_table('event', 'tenant_id');
