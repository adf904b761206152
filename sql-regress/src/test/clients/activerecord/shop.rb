require "active_record"
require "active_record/fixtures"
require "minitest/autorun"

ActiveRecord::Base.establish_connection(adapter: "postgresql", database: ENV.fetch("PGDATABASE"))
ActiveRecord::Migration.verbose = false
SCHEMA = File.join(__dir__, "schema.rb")

def dump_schema = ActiveRecord::SchemaDumper.dump(ActiveRecord::Base.connection, StringIO.new).string

# The dump replaces tables that are distributed.
[-> { load SCHEMA }, -> { eval dump_schema }].each do |step|
  step.call
  ActiveRecord::Base.connection.execute(<<~SQL) if ENV.fetch("DISTRIBUTE") == "true"
    SELECT create_reference_table('countries');
    SELECT create_distributed_table('customers', 'id');
    SELECT create_distributed_table('profiles', 'customer_id')
  SQL
end

class Country < ActiveRecord::Base
  has_many :customers
end

class Customer < ActiveRecord::Base
  belongs_to :country
  has_one :profile
  attribute :grace, :interval
end

class Profile < ActiveRecord::Base
  belongs_to :customer
end

class ShopTest < ActiveSupport::TestCase
  include ActiveRecord::TestFixtures

  # Children first, which works only while foreign keys are turned off.
  self.fixture_path = File.join(__dir__, "fixtures")
  fixtures :profiles, :customers, :countries

  test "the dump is the schema that was loaded" do
    assert_equal File.read(SCHEMA)[/  create_table.*/m], dump_schema[/  create_table.*/m]
  end

  test "fixtures and associations" do
    assert_equal "Buy less", customers(:ana).profile.motto
    assert_equal({ "PE" => 12.5 }, Customer.joins(:country).group("countries.code").sum(:credit))
    assert_equal ["Bo"], Customer.where.missing(:profile).pluck(:name)
  end

  test "values come back as they went in" do
    values = { name: "Cy", tags: ["a,b", "c"], settings: { "dark" => true }, grace: 1.month + 90.seconds }
    customer = countries(:peru).customers.create!(values).reload
    assert_equal values, customer.slice(*values.keys).symbolize_keys
    assert_operator customer.id, :>, Customer.where.not(name: "Cy").maximum(:id)
  end

  test "locks" do
    stale = customers(:bo)
    Customer.transaction { Customer.lock.find_by!(name: "Bo").update!(credit: 3) }
    assert_raises(ActiveRecord::StaleObjectError) { stale.update!(credit: 4) }
  end

  test "upserts and constraints" do
    Profile.upsert_all(customers(:ana, :bo).map { |each| { customer_id: each.id, motto: "Same" } })
    assert_equal %w[Same Same], Profile.pluck(:motto)
    customers(:ana).delete
    assert_equal 1, Profile.count
    assert_raises(ActiveRecord::InvalidForeignKey) { Profile.create!(customer_id: 0) }
  end
end
